// A stream of random numbers, with distributions that give the same bits everywhere.
// The generator is SplitMix64 (Steele, Lea and Flood, 2014): a counter behind a mixing function.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <iterator>
#include <lockstep/core/whole.hpp>
#include <span>
#include <stdexcept>
#include <utility>

namespace lockstep {

class Random {
 public:
  Random() = default;
  template <std::same_as<Random> Stream>
  Random(Stream& /*stream*/) {
    static_assert(sizeof(Stream) == 0,
                  "a copy of a Random would repeat its numbers: take it as a Random&");
  }
  explicit constexpr Random(std::uint64_t counter) : counter_(counter) {}

  /// One of a seed's streams. Each starts at a scrambled point of the generator's cycle.
  constexpr Random(std::uint64_t seed, std::int64_t stream)
      : counter_(mix(mix(seed + increment) + (static_cast<std::uint64_t>(stream) * increment))) {}

  bool operator==(const Random&) const = default;

  constexpr std::uint64_t bits() { return mix(counter_ += increment); }

  /// In [0, 1). It fills a double's mantissa, because only AVX-512 converts vectors of integers.
  double uniform() { return std::bit_cast<double>((bits() >> 12) | 0x3ff0000000000000) - 1; }
  double uniform(double low, double high) { return low + ((high - low) * uniform()); }

  /// In [0, bound), without bias (Lemire, 2019).
  [[gnu::always_inline]] std::uint64_t below(std::uint64_t bound) {
    if (bound == 0) throw std::invalid_argument("a random choice among no values");
    __uint128_t product = __uint128_t{bits()} * bound;
    if (static_cast<std::uint64_t>(product) < bound) [[unlikely]] {
      const std::uint64_t biased = -bound % bound;
      while (static_cast<std::uint64_t>(product) < biased) product = __uint128_t{bits()} * bound;
    }
    return static_cast<std::uint64_t>(product >> 64);
  }

  template <std::signed_integral N>
  std::uint64_t below(N bound) {
    return below(static_cast<std::uint64_t>(std::max<N>(bound, 0)));
  }

  std::uint64_t below(std::floating_point auto bound) {
    return below(detail::Whole<std::int64_t>(bound).value);
  }

  /// From `low` to `high`, both included.
  std::int64_t integer(detail::Whole<std::int64_t> low, detail::Whole<std::int64_t> high) {
    if (low > high) throw std::invalid_argument("a random integer from an empty range");
    const auto start = static_cast<std::uint64_t>(low.value);
    const std::uint64_t values = static_cast<std::uint64_t>(high.value) - start + 1;
    return static_cast<std::int64_t>(start + (values == 0 ? bits() : below(values)));
  }

  bool bernoulli(double probability) {
    if (probability != probability) throw std::invalid_argument("a probability cannot be NaN");
    return uniform() < probability;
  }
  double normal(double mean = 0, double sd = 1);
  double exponential(double rate = 1);
  std::int64_t poisson(double mean);

  /// An index, with a chance in proportion to its weight.
  std::size_t weighted(std::span<const double> weights);

  /// A reference to one of the items, or a copy if they are a temporary.
  decltype(auto) pick(auto& items) { return items[below(std::size(items))]; }
  auto pick(const auto&& items) { return items[below(std::size(items))]; }

  void shuffle(auto& items) {
    using std::swap;
    Random own(counter_);  // A local stays in a register while the items are written.
    for (std::size_t left = std::size(items); left > 1; --left) {
      swap(items[left - 1], items[own.below(left)]);
    }
    *this = own;
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t counter_ = 0;
};

}  // namespace lockstep
