#include <algorithm>
#include <cmath>
#include <lockstep/values/numbers/random.hpp>
#include <lockstep/values/numbers/summary.hpp>
#include <map>
#include <numbers>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace {

constexpr int draws = 200'000;

// The Kolmogorov-Smirnov statistic, which a right distribution keeps below 1.95 in 999 of 1,000.
double misfit(auto draw, auto cdf) {
  std::vector<double> values(draws);
  std::ranges::generate(values, draw);
  std::ranges::sort(values);
  double worst = 0;
  for (int i = 0; i < draws; ++i)
    worst = std::max(worst, std::abs(cdf(values[i]) - ((i + 0.5) / draws)));
  return worst * std::sqrt(draws);
}

// Each likely outcome must turn up as often as its probability says, within 4.5 standard errors.
void expect_frequencies(auto draw, const std::map<std::int64_t, double>& probabilities) {
  std::map<std::int64_t, int> counts;
  for (int i = 0; i < draws; ++i) ++counts[static_cast<std::int64_t>(draw())];
  for (const auto& [outcome, p] : probabilities) {
    EXPECT_NEAR(counts[outcome], p * draws, 4.5 * std::sqrt(p * (1 - p) * draws)) << outcome;
  }
}

TEST(Random, MatchesSplitMix64sPublishedOutput) {
  Random random(1234567);
  for (const std::uint64_t expected :
       {6457827717110365317U, 3203168211198807973U, 9817491932198370423U, 4593380528125082431U,
        16408922859458223821U}) {
    EXPECT_EQ(random.bits(), expected);
  }
}

TEST(Random, ContinuousDistributionsFit) {
  Random random(1, 1);
  EXPECT_LT(misfit([&] { return random.uniform(2, 6); }, [](double x) { return (x - 2) / 4; }),
            1.95);
  EXPECT_LT(
      misfit([&] { return random.exponential(4); }, [](double x) { return 1 - std::exp(-4 * x); }),
      1.95);
  EXPECT_LT(misfit([&] { return random.normal(3, 2); },
                   [](double x) { return std::erfc((3 - x) / 2 / std::numbers::sqrt2) / 2; }),
            1.95);
}

TEST(Random, NormalHasItsTails) {
  Random random(2, 1);
  const auto beyond = [](double x) { return std::erfc(x / std::numbers::sqrt2); };
  expect_frequencies([&] { return std::abs(random.normal()) * 2; }, {{0, 1 - beyond(0.5)},
                                                                     {5, beyond(2.5) - beyond(3)},
                                                                     {6, beyond(3) - beyond(3.5)},
                                                                     {7, beyond(3.5) - beyond(4)}});
}

TEST(Random, DiscreteDistributionsFit) {
  Random random(3, 1);
  expect_frequencies([&] { return random.integer(-1, 2); },
                     {{-2, 0}, {-1, 0.25}, {0, 0.25}, {1, 0.25}, {2, 0.25}, {3, 0}});
  expect_frequencies([&] { return random.bernoulli(0.3); }, {{1, 0.3}});
  const std::array weights{0.0, 1.0, 0.0, 3.0, 0.0};
  expect_frequencies([&] { return random.weighted(weights); },
                     {{0, 0}, {1, 0.25}, {2, 0}, {3, 0.75}, {4, 0}});
  for (const double mean : {0.5, 9.0, 10.0, 400.0}) {
    std::map<std::int64_t, double> poisson;
    for (int k = 0; k < 500; ++k) {
      const double p = std::exp((k * std::log(mean)) - mean - std::lgamma(k + 1));
      if (p > 1e-3) poisson[k] = p;
    }
    expect_frequencies([&] { return random.poisson(mean); }, poisson);
  }
  EXPECT_EQ(random.poisson(0), 0);
}

TEST(Random, ShuffleGivesEachOrderEqually) {
  Random random(4, 1);
  const auto order = [&] {
    std::array digits{1, 2, 3};
    random.shuffle(digits);
    return (100 * digits[0]) + (10 * digits[1]) + digits[2];
  };
  const double p = 1.0 / 6;
  expect_frequencies(order, {{123, p}, {132, p}, {213, p}, {231, p}, {312, p}, {321, p}});
}

TEST(Random, IntegersSpanTheWholeRange) {
  Random random(5, 1);
  using Limits = std::numeric_limits<std::int64_t>;
  expect_frequencies([&] { return random.integer(Limits::min(), Limits::max()) < 0; }, {{1, 0.5}});
  // Without rejection, one value in three of this range would come up twice as often.
  expect_frequencies([&] { return random.below(std::uint64_t{3} << 62) % 3; }, {{0, 1.0 / 3}});
}

TEST(Random, NeighbouringSeedsAndStreamsAreIndependent) {
  for (const auto& [seed_step, stream_step] : {std::pair{1, 0}, {0, 1}, {1, -1}}) {
    int i = 0;
    const auto quadrant = [&, seed_step = seed_step, stream_step = stream_step] {
      ++i;
      return (2 * Random(i, 7).below(2)) + Random(i + seed_step, 7 + stream_step).below(2);
    };
    expect_frequencies(quadrant, {{0, 0.25}, {1, 0.25}, {2, 0.25}, {3, 0.25}});
  }
}

TEST(Random, RefusesImpossibleArguments) {
  Random random;
  const std::array<double, 2> zeros{};
  EXPECT_THAT(error_of([&] { random.integer(2, 1); }), HasSubstr("empty range"));
  EXPECT_THAT(error_of([&] { random.exponential(0); }), HasSubstr("rate"));
  EXPECT_THAT(error_of([&] { random.normal(0, -1); }), HasSubstr("deviation"));
  EXPECT_THAT(error_of([&] { random.poisson(NAN); }), HasSubstr("Poisson"));
  EXPECT_THAT(error_of([&] { random.weighted(zeros); }), HasSubstr("weights"));
}

TEST(Summary, GivesTextbookValuesAndCountsNans) {
  std::vector<double> values{2, 4, NAN, 4, 4, 5, 5, 7, 9};
  const Summary summary = summarise(values);
  EXPECT_EQ(summary.count, 8);
  EXPECT_EQ(summary.nans, 1);
  EXPECT_THAT((std::array{summary.min, summary.max, summary.mean, summary.sum}),
              ElementsAre(2, 9, 5, 40));
  EXPECT_DOUBLE_EQ(summary.sd, std::sqrt(32.0 / 7));
  EXPECT_THAT((std::array{quantile(values, 0), quantile(values, 0.5), quantile(values, 0.75),
                          quantile(values, 1)}),
              ElementsAre(2, 4.5, 5.5, 9));
}

TEST(Summary, SurvivesALargeOffsetAndDegenerateInput) {
  std::vector<double> values{1e9 + 1, 1e9 + 2, 1e9 + 3};
  EXPECT_EQ(summarise(values).sd, 1);
  values.assign(1000, 0.1);
  EXPECT_EQ(summarise(values).mean, 0.1);
  EXPECT_EQ(summarise(values).sd, 0);
  values = {7};
  EXPECT_TRUE(std::isnan(summarise(values).sd));
  values.clear();
  EXPECT_TRUE(std::isnan(summarise(values).mean));
}

}  // namespace
}  // namespace lockstep::detail
