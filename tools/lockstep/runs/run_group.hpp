// Runs that are chosen by label and parameter values, and their metrics.
#pragma once

#include <lockstep/runs/stored_run.hpp>
#include <map>
#include <nlohmann/json.hpp>

namespace lockstep {

/// A name such as "baseline", "ants=10" or "old.db:baseline,ants=10".
class GroupName {
 public:
  GroupName(const std::string& name, const std::string& default_file);

  [[nodiscard]] const schema::Archive& archive() const { return archive_; }
  [[nodiscard]] const std::string& file() const { return location_.file; }
  [[nodiscard]] const std::string& within_file() const { return location_.run; }
  [[nodiscard]] const std::string& label() const { return label_; }

  /// Whether an experiment has the parameter values.
  bool admits(const Json& experiment);

  /// An InputError that says why no run was admitted.
  [[noreturn]] void refuse_as_empty(std::string_view kind_of_run) const;

 private:
  Location location_;
  schema::Archive archive_;
  std::string label_;
  std::map<std::string, std::string> values_;
  Json params_seen_ = Json::object();
};

/// What decides a run but for its seed, as one flat object: the model, the limit and each
/// parameter.
Json conditions_of(Json experiment);

/// Whether a metric fits one of these patterns, in which * stands for any text.
bool fits(const std::string& metric, const std::vector<std::string>& patterns);

/// NaN unless it is a number.
double number_of(const schema::Value& value);

/// The finished runs of one condition, one for each seed.
struct RunGroup {
  RunGroup(GroupName& name, const std::string& spelling);

  Json conditions;
  std::map<std::int64_t, std::int64_t> runs;  ///< The latest of each seed.
  std::size_t repeats = 0;                    ///< Earlier runs of those seeds.
};

}  // namespace lockstep
