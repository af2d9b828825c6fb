// Descriptive statistics of a list of numbers. The bits depend only on the values and their order.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace lockstep {

/// A statistic that has no value, such as the mean of nothing, is NaN.
struct Summary {
  std::size_t count = 0;  ///< Values other than NaN.
  std::size_t nans = 0;
  double min = std::numeric_limits<double>::quiet_NaN();
  double max = min;
  double mean = min;
  double sd = min;  ///< Of a sample: it divides by count - 1.
  double sum = 0;
};

namespace detail {

/// Removes the NaNs from `values`, and summarises the rest.
Summary summarise(std::vector<double>& values);

/// Returns how many there were.
std::size_t remove_nans(std::vector<double>& values);

/// The mean absolute difference of all pairs, over twice the mean. Sorts `values`.
double gini(std::span<double> values);

/// Interpolates between neighbouring values, as R and NumPy do by default. Reorders `values`.
double quantile(std::span<double> values, double probability);

}  // namespace detail
}  // namespace lockstep
