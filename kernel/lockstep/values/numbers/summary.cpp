#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <lockstep/values/numbers/summary.hpp>
#include <numeric>

namespace lockstep::detail {
namespace {

// Folds in a fixed number of lanes, so that it vectorises without the compiler choosing the order.
double fold(std::span<const double> values, double start, auto term, auto combine) {
  constexpr std::size_t width = 8;
  std::array<double, width> lanes{};
  lanes.fill(start);
  for (; values.size() >= width; values = values.subspan(width)) {
    for (std::size_t i = 0; i < width; ++i) lanes[i] = combine(lanes[i], term(values[i]));
  }
  double result = std::accumulate(lanes.begin(), lanes.end(), start, combine);
  for (const double value : values) result = combine(result, term(value));
  return result;
}

// Pairwise, so that rounding grows with the logarithm of the count.
double sum(std::span<const double> values, auto term) {
  if (values.size() <= 512) return fold(values, 0, term, std::plus{});
  const std::size_t half = values.size() / 2;
  return sum(values.first(half), term) + sum(values.subspan(half), term);
}

}  // namespace

Summary summarise(std::vector<double>& values) {
  Summary summary;
  summary.sum = sum(values, std::identity{});
  if (std::isnan(summary.sum)) {
    summary.nans = remove_nans(values);
    summary.sum = sum(values, std::identity{});
  }
  summary.count = values.size();
  if (values.empty()) return summary;

  const auto count = static_cast<double>(values.size());
  const auto lower = [](double a, double b) { return b < a ? b : a; };
  const auto higher = [](double a, double b) { return b > a ? b : a; };
  summary.min = fold(values, values[0], std::identity{}, lower);
  summary.max = fold(values, values[0], std::identity{}, higher);
  // Rounding must not move the mean of equal values, which would also give them a spread.
  const double mean = summary.min == summary.max ? summary.min : summary.sum / count;
  summary.mean = mean;
  if (values.size() > 1) {
    const auto squared_deviation = [mean](double value) { return (value - mean) * (value - mean); };
    summary.sd = std::sqrt(sum(values, squared_deviation) / (count - 1));
  }
  return summary;
}

std::size_t remove_nans(std::vector<double>& values) {
  return std::erase_if(values, [](double value) { return std::isnan(value); });
}

double gini(std::span<double> values) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  std::ranges::sort(values);
  // Each gap between neighbours lies between all pairs of one value below it and one above.
  const auto count = static_cast<double>(values.size());
  double differences = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const auto below = static_cast<double>(i);
    differences += (values[i] - values[i - 1]) * below * (count - below);
  }
  return differences == 0 ? 0 : differences / (count * sum(values, std::identity{}));
}

double quantile(std::span<double> values, double probability) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  const double rank = probability * static_cast<double>(values.size() - 1);
  const double share = rank - std::floor(rank);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), below, values.end());
  if (share == 0) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return above == *below ? above : ((1 - share) * *below) + (share * above);
}

}  // namespace lockstep::detail
