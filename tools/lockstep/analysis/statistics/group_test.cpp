#include <fmt/core.h>

#include <cmath>
#include <lockstep/analysis/statistics/group_test.hpp>
#include <lockstep/analysis/statistics/inference.hpp>

namespace lockstep::detail {
namespace {

void estimate(MetricTest& test, bool paired, double alpha) {
  std::array<std::vector<double>, 2> used;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const auto& [seed, value] : test.values.at(side)) {
      if (!paired || test.values.at(1 - side).contains(seed)) used.at(side).push_back(value);
    }
    test.counts.at(side) = used.at(side).size();
    if (!used.at(side).empty()) test.means.at(side) = Estimate::of_mean(used.at(side)).value;
  }
  const auto& [a, b] = used;
  test.difference = test.means[1] - test.means[0];
  const std::size_t fewest = std::min(a.size(), b.size());
  if (fewest < 2) return;
  const Estimate estimate =
      paired ? Estimate::of_paired_difference(a, b) : Estimate::of_difference(a, b);
  // A few values that are equal but for rounding may be chance, and not a constant.
  if (estimate.standard_error <= 1e-12 * std::abs(estimate.value) && fewest < fewest_runs) return;
  test.difference = estimate.value;
  test.low = estimate.value - estimate.half_width(alpha);
  test.high = estimate.value + estimate.half_width(alpha);
  test.effect = effect_size(a, b);
  test.p = estimate.p_value();
  test.is_constant = estimate.standard_error == 0;
  if (test.margin) {
    test.equivalence_p = estimate.equivalence_p_value(
        test.margin->size * (test.margin->relative ? std::abs(test.means[0]) : 1));
  }
}

// The means are of the runs that have a value, which must not be a different kind on each side.
void check_lacking(MetricTest& test, double alpha) {
  const auto [a, b] = test.lacking;
  if (!test.doubt.empty() || a + b == 0) return;
  const std::size_t of_a = a + test.values[0].size();
  const std::size_t of_b = b + test.values[1].size();
  if (p_value_of_shares(a, of_a, b, of_b) < alpha)
    test.doubt =
        fmt::format("it has no value in {} of {} runs of A, and {} of {} of B", a, of_a, b, of_b);
}

Verdict judge(const MetricTest& test, double alpha) {
  const bool enough = test.doubt.empty() &&
                      std::min(test.counts[0], test.counts[1]) >= fewest_runs &&
                      !std::isnan(test.p);
  // Every metric must pass, so these tests need no correction.
  if (enough && test.equivalence_p < alpha) return Verdict::equivalent;
  if (test.corrected_p < alpha) return Verdict::different;
  return enough && !test.margin ? Verdict::no_difference_found : Verdict::cannot_tell;
}

}  // namespace

Verdict test_metrics(std::vector<MetricTest>& tests, bool paired, double alpha) {
  std::vector<double> p_values;
  for (MetricTest& test : tests) {
    estimate(test, paired, alpha);
    check_lacking(test, alpha);
    p_values.push_back(test.is_constant ? MetricTest::unknown : test.p);
  }
  p_values = corrected(p_values);
  Verdict worst = tests.empty() ? Verdict::cannot_tell : Verdict::equivalent;
  for (std::size_t index = 0; MetricTest & test : tests) {
    test.corrected_p = test.is_constant ? test.p : p_values[index];
    ++index;
    test.verdict = judge(test, alpha);
    worst = std::max(worst, test.verdict);
  }
  return worst;
}

}  // namespace lockstep::detail
