// Says whether the metrics of two groups of runs differ beyond noise.
#pragma once

#include <array>
#include <lockstep/experiments/definition/spelling.hpp>
#include <map>
#include <optional>

namespace lockstep::detail {

/// From the best to the worst.
enum class Verdict : std::uint8_t { equivalent, no_difference_found, cannot_tell, different };

constexpr auto enum_names(Verdict /*tag*/) {
  return std::array{"equivalent", "no difference found", "cannot tell", "different"};
}

/// With fewer runs a side, finding no difference says nothing.
inline constexpr std::size_t fewest_runs = 5;

/// A metric's value by seed.
using BySeed = std::map<std::int64_t, double>;

struct MetricTest {
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  std::string name;
  std::array<BySeed, 2> values{};
  std::optional<Margin> margin{};
  std::array<std::size_t, 2> lacking{};  ///< Finished runs that have no value.
  std::string doubt{};                   ///< Why the sides cannot be said to agree, if they cannot.

  std::array<std::size_t, 2> counts{};  ///< Of the values that were used.
  std::array<double, 2> means{unknown, unknown};
  double difference = unknown;  ///< B − A.
  double low = unknown;
  double high = unknown;
  double effect = unknown;
  double p = unknown;
  double corrected_p = unknown;
  double equivalence_p = unknown;
  bool is_constant = false;  ///< Whether the difference is, so that chance plays no part.
  Verdict verdict = Verdict::cannot_tell;
};

/// Fills in the results, and returns the worst verdict.
Verdict test_metrics(std::vector<MetricTest>& tests, bool paired, double alpha);

}  // namespace lockstep::detail
