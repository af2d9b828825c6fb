#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <lockstep/numbers/summary.hpp>
#include <lockstep/statistics/inference.hpp>

namespace lockstep {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

Summary summary_of(std::span<const double> values) {
  std::vector<double> copy(values.begin(), values.end());
  return summarise(copy);
}

// The chance of an estimate this far above the truth.
double upper_tail(const Estimate& estimate, double distance) {
  if (!std::isfinite(distance) || !std::isfinite(estimate.standard_error)) return unknown;
  const double t = distance / estimate.standard_error;
  if (!std::isfinite(t)) return distance > 0 ? 0 : 1;
  return cdf(complement(boost::math::students_t(estimate.degrees_of_freedom), t));
}

}  // namespace

Estimate Estimate::of_mean(std::span<const double> values) {
  const Summary summary = summary_of(values);
  const auto n = static_cast<double>(summary.count);
  return {summary.mean, summary.sd / std::sqrt(n), n - 1};
}

Estimate Estimate::of_difference(std::span<const double> a, std::span<const double> b) {
  const Estimate left = of_mean(a);
  const Estimate right = of_mean(b);
  const double error = std::hypot(left.standard_error, right.standard_error);
  const auto share = [&](const Estimate& side) {
    return std::pow(side.standard_error / error, 4) / side.degrees_of_freedom;
  };
  return {right.value - left.value, error,
          error > 0 ? 1 / (share(left) + share(right))
                    : left.degrees_of_freedom + right.degrees_of_freedom};
}

Estimate Estimate::of_paired_difference(std::span<const double> a, std::span<const double> b) {
  std::vector<double> differences(a.size());
  std::ranges::transform(b, a, differences.begin(), std::minus());
  return of_mean(differences);
}

double Estimate::half_width(double alpha) const {
  if (!std::isfinite(standard_error) || !(degrees_of_freedom > 0)) return unknown;
  return standard_error *
         quantile(complement(boost::math::students_t(degrees_of_freedom), alpha / 2));
}

double Estimate::p_value() const { return std::min(2 * upper_tail(*this, std::abs(value)), 1.0); }

double Estimate::equivalence_p_value(double margin) const {
  if (value == 0 && standard_error == 0) return 0;
  return upper_tail(*this, margin - std::abs(value));
}

double effect_size(std::span<const double> a, std::span<const double> b) {
  const Summary left = summary_of(a);
  const Summary right = summary_of(b);
  const auto squares = [](const Summary& side) {
    return static_cast<double>(side.count - 1) * side.sd * side.sd;
  };
  if (left.mean == right.mean) return 0;
  return (right.mean - left.mean) / std::sqrt((squares(left) + squares(right)) /
                                              static_cast<double>(left.count + right.count - 2));
}

std::vector<double> corrected(std::span<const double> p_values) {
  std::vector<double> result(p_values.begin(), p_values.end());
  std::vector<double*> known;
  for (double& p : result) {
    if (!std::isnan(p)) known.push_back(&p);
  }
  std::ranges::sort(known, {}, [](const double* p) { return *p; });
  double floor = 0;
  for (auto left = static_cast<double>(known.size()); double* p : known) {
    floor = *p = std::clamp(*p * left--, floor, 1.0);
  }
  return result;
}

}  // namespace lockstep
