// How a command describes its arguments, and gets their values.
#pragma once

#include <cstring>
#include <lockstep/common/exit_codes.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

namespace detail {

class Arguments;

}  // namespace detail

struct Catalog;

namespace detail {

struct Option {
  const char* name;   ///< "seed", or with a short form "param,p".
  const char* value;  ///< What the help calls its value, or null for a switch.
  const char* help;
  bool repeats = false;

  [[nodiscard]] std::string long_name() const { return {name, std::strcspn(name, ",")}; }
};

inline constexpr Option db_option{"db", "FILE", "The database (default: runs.db)"};
inline constexpr Option json_option{"json", nullptr, "Print one JSON value"};

struct Command {
  std::string name;
  std::vector<std::string> operands{};  ///< One that may be left out is in [brackets], and a last
                                        ///< that repeats ends in "...".
  std::string summary;
  std::string details{};
  std::vector<Option> options;
  std::vector<std::string> examples{};
  int (*execute)(const Arguments& arguments, const Catalog& catalog);
  bool can_do_without_reruns = false;  ///< Then it starts again if a model crashes in one.
};

std::string help(const Command& command, const std::string& program);

class Arguments {
 public:
  /// `words` is the whole command line. Anything that the command does not take is an InputError.
  Arguments(const Command& command, const std::string& program, std::vector<std::string> words,
            bool wants_help);

  [[nodiscard]] bool has(const std::string& option) const { return values_.contains(option); }
  [[nodiscard]] std::optional<std::string> value(const std::string& option) const;
  [[nodiscard]] std::vector<std::string> values(const std::string& option) const;
  [[nodiscard]] std::string db() const;

  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

 private:
  std::vector<std::string> words_;
  std::vector<std::string> operands_;
  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace detail
}  // namespace lockstep
