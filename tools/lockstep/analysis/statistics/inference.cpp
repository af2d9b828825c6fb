#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <lockstep/analysis/statistics/inference.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <lockstep/values/numbers/summary.hpp>

namespace lockstep::detail {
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

double IntervalWidths::operator()(const Estimate& estimate) {
  const auto [entry, is_new] = by_degrees_of_freedom_.try_emplace(estimate.degrees_of_freedom);
  if (is_new) entry->second = Estimate{0, 1, estimate.degrees_of_freedom}.half_width(0.05);
  return entry->second * estimate.standard_error;
}

void RunningMean::add(double value) {
  if (std::isnan(value)) return;
  const double step = value - mean_;
  mean_ = std::isinf(mean_) ? mean_ + value : mean_ + (step / (count_ + 1));
  ++count_;
  squares_ += step * (value - mean_);
}

Estimate RunningMean::estimate() const {
  return {count_ > 0 ? mean_ : unknown, std::sqrt(squares_ / (count_ - 1) / count_), count_ - 1};
}

double p_value_of_shares(std::size_t a, std::size_t of_a, std::size_t b, std::size_t of_b) {
  const auto log_ways = [](std::size_t chosen, std::size_t of) {
    return -maths::lgamma(static_cast<double>(chosen + 1)) -
           maths::lgamma(static_cast<double>(of - chosen + 1));
  };
  const std::size_t both = a + b;
  const double seen = log_ways(a, of_a) + log_ways(b, of_b);
  double all = 0;
  double as_rare = 0;
  for (std::size_t in_a = both - std::min(both, of_b); in_a <= std::min(both, of_a); ++in_a) {
    const double odds = maths::exp(log_ways(in_a, of_a) + log_ways(both - in_a, of_b) - seen);
    all += odds;
    as_rare += odds < 1 + 1e-7 ? odds : 0;
  }
  return as_rare / all;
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

}  // namespace lockstep::detail
