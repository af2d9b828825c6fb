// Student's t tests and intervals.
#pragma once

#include <map>
#include <span>
#include <vector>

namespace lockstep::detail {

/// A mean, or a difference of means, with its uncertainty. It needs at least two values a side.
struct Estimate {
  double value = 0;
  double standard_error = 0;
  double degrees_of_freedom = 0;

  static Estimate of_mean(std::span<const double> values);

  /// Of b − a, without assuming equal variances (Welch).
  static Estimate of_difference(std::span<const double> a, std::span<const double> b);

  /// Of b − a, where the values at each index are a pair.
  static Estimate of_paired_difference(std::span<const double> a, std::span<const double> b);

  /// Half the width of the interval that misses with probability `alpha`.
  [[nodiscard]] double half_width(double alpha) const;

  /// Two-sided, against a true value of 0.
  [[nodiscard]] double p_value() const;

  /// Against a true value beyond ±margin, by two one-sided tests.
  [[nodiscard]] double equivalence_p_value(double margin) const;
};

/// Half the width of 95% intervals. It remembers Student's t, which is slow to work out.
class IntervalWidths {
 public:
  double operator()(const Estimate& estimate);

 private:
  std::map<double, double> by_degrees_of_freedom_;
};

/// A mean that is built up a value at a time (Welford). NaNs are left out.
class RunningMean {
 public:
  void add(double value);
  [[nodiscard]] Estimate estimate() const;

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

/// Fisher's exact test, two-sided, of whether `a` of `of_a` and `b` of `of_b` are the same share.
double p_value_of_shares(std::size_t a, std::size_t of_a, std::size_t b, std::size_t of_b);

/// Cohen's d: the difference of the means over the pooled standard deviation.
double effect_size(std::span<const double> a, std::span<const double> b);

/// Holm's correction, which keeps the chance of any false alarm below the level. NaNs stay.
std::vector<double> corrected(std::span<const double> p_values);

}  // namespace lockstep::detail
