// Private to `maths`: numbers of about 106 bits, each the sum of two doubles (Dekker, 1971).
// The order of every sum decides bits of `maths::erf`, so none may be rearranged.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace lockstep::maths::detail {

struct DoubleDouble {
  double high = 0;
  double low = 0;

  constexpr double rounded() const { return high + low; }
};

constexpr DoubleDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_share = sum - a;
  return {sum, (a - (sum - b_share)) + (b - b_share)};
}

/// The leading 26 bits and the rest, whose products with other such halves fit a double.
constexpr DoubleDouble halves(double x) {
  constexpr int rest = 27;
  const auto leading = std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) >> rest << rest);
  return {leading, x - leading};
}

constexpr DoubleDouble wide_product(double a, double b) {
  const DoubleDouble p = halves(a);
  const DoubleDouble q = halves(b);
  const double product = a * b;
  return {product,
          (p.high * q.high) - product + (p.low * q.high) + (p.high * q.low) + (p.low * q.low)};
}

constexpr DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }

constexpr DoubleDouble operator+(DoubleDouble a, double b) {
  const DoubleDouble sum = exact_sum(a.high, b);
  return {sum.high, sum.low + a.low};
}

constexpr DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exact_sum(a.high, b.high);
  return {sum.high, sum.low + (a.low + b.low)};
}

constexpr DoubleDouble operator*(DoubleDouble a, double b) {
  const DoubleDouble product = wide_product(a.high, b);
  return {product.high, product.low + (a.low * b)};
}

constexpr DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = wide_product(a.high, b.high);
  return {product.high, product.low + (a.high * b.low) + (a.low * b.high)};
}

constexpr DoubleDouble squared(DoubleDouble a) {
  const DoubleDouble p = halves(a.high);
  const double square = a.high * a.high;
  const double lost = (p.high * p.high) - square + (2 * p.high * p.low) + (p.low * p.low);
  return {square, lost + (a.high * (2 * a.low))};
}

/// The same number with all that fits in `high`, which the operators do not see to.
constexpr DoubleDouble normalised(DoubleDouble a) { return exact_sum(a.high, a.low); }

constexpr DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double quotient = a.high / b.high;
  return exact_sum(quotient, (a + -(b * quotient)).rounded() / b.high);
}

/// A polynomial by Estrin's scheme, which joins neighbouring terms. The constant comes first.
template <std::size_t Count>
constexpr double estrin(const std::array<double, Count>& terms, double x) {
  if constexpr (Count == 1) {
    return terms[0];
  } else {
    std::array<double, (Count + 1) / 2> pairs{};
    pairs.back() = terms.back();
    for (std::size_t i = 0; i < Count / 2; ++i) pairs[i] = terms[2 * i] + (x * terms[(2 * i) + 1]);
    return estrin(pairs, x * x);
  }
}

}  // namespace lockstep::maths::detail
