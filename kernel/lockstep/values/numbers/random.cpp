#include <fmt/core.h>

#include <array>
#include <cmath>
#include <lockstep/core/constant.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <string_view>

namespace lockstep {
namespace {

void require(bool holds, std::string_view rule, double value) {
  if (!holds) throw std::invalid_argument(fmt::format("{}, not {}", rule, value));
}

// The normal density, cut into layers of equal area (Marsaglia and Tsang, 2000).
class Ziggurat {
 public:
  Ziggurat() {
    constexpr double area = 9.91256303526217e-3;
    edge_[0] = area / density(tail_start);
    edge_[1] = tail_start;
    for (std::size_t i = 2; i < layers; ++i) {
      edge_[i] = std::sqrt(-2 * maths::log((area / edge_[i - 1]) + density(edge_[i - 1])));
    }
  }

  double draw(Random& random) const {
    while (true) {
      const std::uint64_t bits = random.bits();
      const std::size_t layer = bits % layers;
      const double side = static_cast<double>(static_cast<std::int64_t>(bits) >> 11) * 0x1p-52;
      const double x = side * edge_[layer];
      if (std::abs(x) < edge_[layer + 1]) return x;
      if (layer == 0) return std::copysign(tail(random), x);
      if (random.uniform(density(edge_[layer]), density(edge_[layer + 1])) < density(x)) return x;
    }
  }

 private:
  static constexpr std::size_t layers = 128;
  static constexpr double tail_start = 3.442619855899;

  static double density(double x) { return maths::exp(-x * x / 2); }

  static double tail(Random& random) {
    while (true) {
      const double beyond = random.exponential(tail_start);
      if (2 * random.exponential() > beyond * beyond) return tail_start + beyond;
    }
  }

  std::array<double, layers + 1> edge_{};
};

std::int64_t poisson_by_products(Random& random, double mean) {
  const double floor = maths::exp(-mean);
  std::int64_t count = 0;
  for (double product = random.uniform(); product >= floor; product *= random.uniform()) ++count;
  return count;
}

// Transformed rejection with squeeze (Hörmann, 1993), for a mean of 10 or more.
std::int64_t poisson_by_rejection(Random& random, double mean) {
  const double b = 0.931 + (2.53 * std::sqrt(mean));
  const double a = -0.059 + (0.02483 * b);
  while (true) {
    const double u = random.uniform(-0.5, 0.5);
    const double v = random.uniform();
    const double margin = 0.5 - std::abs(u);
    const double k = std::floor((((2 * a / margin) + b) * u) + mean + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - (3.6224 / (b - 2))) return static_cast<std::int64_t>(k);
    if (k < 0 || (margin < 0.013 && v >= margin)) continue;
    const double hat = v * (1.1239 + (1.1328 / (b - 3.4))) / ((a / (margin * margin)) + b);
    if (maths::log(hat) <= (k * maths::log(mean)) - mean - maths::lgamma(k + 1)) {
      return static_cast<std::int64_t>(k);
    }
  }
}

}  // namespace

double Random::normal(double mean, double sd) {
  static constinit detail::Constant<Ziggurat> ziggurat;
  require(sd >= 0, "a standard deviation must be at least 0", sd);
  return mean + (sd * ziggurat.get([] { return Ziggurat(); }).draw(*this));
}

double Random::exponential(double rate) {
  require(rate > 0, "a rate must be above 0", rate);
  return (0 - maths::log(1 - uniform())) / rate;
}

std::int64_t Random::poisson(double mean) {
  // Beyond this, rounding in the acceptance test would bend the distribution.
  require(mean >= 0 && mean <= 1e12, "a Poisson mean must be from 0 to 1e12", mean);
  return mean < 10 ? poisson_by_products(*this, mean) : poisson_by_rejection(*this, mean);
}

std::size_t Random::weighted(std::span<const double> weights) {
  double total = 0;
  for (const double weight : weights) {
    require(weight >= 0, "a weight must be at least 0", weight);
    total += weight;
  }
  require(std::isnormal(total), "the sum of the weights must be finite and above 0", total);
  const double target = uniform() * total;
  std::size_t chosen = 0;
  double reached = weights[0];
  while (reached <= target) reached += weights[++chosen];
  return chosen;
}

}  // namespace lockstep
