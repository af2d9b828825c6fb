// Where and how two runs differ.
#pragma once

#include <array>
#include <lockstep/core/identity.hpp>
#include <lockstep/values/input/input.hpp>
#include <string>
#include <vector>

namespace lockstep::detail {

/// Something that two runs do not share. The values are JSON text.
struct Difference {
  std::string name;
  std::string a;
  std::string b;
};

struct Divergence {
  enum class Reason : std::uint8_t {
    digest,   ///< The digests at `tick` differ or, if no `parts` do, the states before it.
    values,   ///< Recorded values at `tick` differ.
    length,   ///< Only one run reached `tick`.
    ending,   ///< Both end at `tick`, but not in the same way.
    unknown,  ///< Too little is stored to show that they are the same.
  };

  Reason reason;
  Tick tick = 0;
  Tick last_same = -1;               ///< The last tick before it with equal digests; -1 if none.
  std::vector<std::string> parts{};  ///< The parts of the digest that differ.

  /// Whether the tick before is known to be the same.
  [[nodiscard]] bool exact() const { return last_same >= tick - 1; }
};

constexpr auto enum_names(Divergence::Reason /*tag*/) {
  return std::array{"digest", "values", "length", "ending", "unknown"};
}

/// The members whose values differ between two JSON objects.
std::vector<Difference> differences(const Json& a, const Json& b);

/// The keys whose values differ between two JSON objects, such as the parts of two digests.
std::vector<std::string> differing_keys(std::string_view a, std::string_view b);

}  // namespace lockstep::detail
