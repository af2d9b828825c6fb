// Tests of groups of runs, and summaries of sweeps. The reference values are SciPy's.
#include <lockstep/analysis/statistics/group_test.hpp>
#include <lockstep/analysis/statistics/inference.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <support/cli.hpp>

namespace {

using lockstep::detail::Estimate;
using lockstep::detail::Verdict;
using support::Exit;
using testing::DoubleNear;

constexpr std::array first{27.5, 21.0, 19.0, 23.6, 17.0, 17.9, 16.9, 20.1};
constexpr std::array second{27.1, 22.0, 20.8, 23.4, 23.4, 23.5, 25.8, 22.0};

TEST(Inference, WelchsTest) {
  const Estimate estimate = Estimate::of_difference(first, std::span(second).first(6));
  EXPECT_NEAR(estimate.degrees_of_freedom, 11.463576626682128, 1e-12);
  EXPECT_NEAR(estimate.p_value(), 0.07910243230805598, 1e-12);
  EXPECT_NEAR(estimate.value - estimate.half_width(0.05), -0.40831304015313474, 1e-9);
}

TEST(Inference, ThePairedTestAndItsEquivalence) {
  const Estimate estimate = Estimate::of_paired_difference(first, second);
  EXPECT_NEAR(estimate.p_value(), 0.03588693300455423, 1e-12);
  EXPECT_NEAR(estimate.value + estimate.half_width(0.05), 5.97685210721905, 1e-9);
  EXPECT_NEAR(estimate.equivalence_p_value(6), 0.024304272966997387, 1e-12);
  EXPECT_NEAR(lockstep::detail::effect_size(first, second), 1.0535441842096596, 1e-12);
}

TEST(Inference, HolmsCorrection) {
  EXPECT_THAT(lockstep::detail::corrected(std::array{0.04, 0.005, std::nan(""), 0.03, 0.6}),
              ElementsAre(DoubleNear(0.09, 1e-15), DoubleNear(0.02, 1e-15), testing::IsNan(),
                          DoubleNear(0.09, 1e-15), 0.6));
}

TEST(Inference, GroupsFromOneDistributionDifferOnceInTwenty) {
  lockstep::Random random(1);
  for (const bool paired : {false, true}) {
    int alarms = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<lockstep::detail::MetricTest> tests(4);
      for (lockstep::detail::MetricTest& test : tests) {
        for (int seed = 0; seed < 10; ++seed) {
          for (lockstep::detail::BySeed& side : test.values)
            side[seed] = random.normal(paired ? seed : 0);
        }
      }
      alarms += test_metrics(tests, paired, 0.05) == Verdict::different ? 1 : 0;
    }
    EXPECT_NEAR(alarms, 100, 30);
  }
}

struct Groups : support::CliTest {
  void sweep(const std::string& keys) const {
    scratch.write("s.json", R"({"model": "faulty", )" + keys + "}");
    EXPECT_NE(lab({"sweep", "s.json"}).code, 2);
  }

  [[nodiscard]] support::Json compare(support::Words words, int code) const {
    words.insert(words.begin(), {"compare", "--groups", "--json"});
    const Exit exit = lockstep(words);
    EXPECT_EQ(exit.code, code) << exit.out << exit.err;
    return exit.json();
  }
};

TEST_F(Groups, PairedSeedsShowASmallShiftThatWelchCannot) {
  sweep(R"("seed": 1, "label": "base", "sweep": {"drift": [0, 0.01]}, "replicates": 10)");
  sweep(R"("seed": 2, "label": "other", "params": {"drift": 0.01}, "replicates": 8)");
  const auto paired = compare({"base,drift=0", "runs.db:base,drift=1e-2"}, 1);
  EXPECT_EQ(paired["paired"], true);
  EXPECT_EQ(paired["params"], R"({"drift": {"a": 0.0, "b": 0.01}})"_json);
  EXPECT_NEAR(paired["metrics"][0]["difference"], 0.12, 1e-12);
  EXPECT_NEAR(
      compare({"base,drift=0", "base,drift=0.01", "--tick", "5"}, 1)["metrics"][0]["difference"],
      0.05, 1e-12);

  const auto welch = compare({"drift=0", "other"}, 0);
  EXPECT_EQ(welch["paired"], false);
  EXPECT_EQ(welch["verdict"], "no difference found");
  EXPECT_NEAR(welch["metrics"][0]["mean_b"],
              value("SELECT avg(value) FROM metrics WHERE tick = 12 AND run > 20"), 1e-12);
  EXPECT_EQ(compare({"drift=0", "other", "--margin", "0.1"}, 1)["verdict"], "cannot tell");
  EXPECT_EQ(compare({"drift=0", "other", "--margin", "lead=90%"}, 0)["verdict"], "equivalent");
  EXPECT_EQ(compare({"base,drift=0", "base,drift=0.01", "--margin", "0.2"}, 0)["verdict"],
            "equivalent");
  EXPECT_EQ(compare({"base,drift=0", "base,drift=0.01", "--margin", "0.1"}, 1)["verdict"],
            "different");
}

TEST_F(Groups, RepeatedSeedsAndUnfinishedRunsDoNotMakeUpTheNumbers) {
  sweep(R"("seed": 1, "sweep": {"unused": [0, 1]}, "replicates": 6)");
  std::ignore = sql("UPDATE runs SET status = 'interrupted' WHERE id > 9");
  for (int i = 0; i < 3; ++i)
    ASSERT_EQ(lab({"run", "faulty", "--seed", "1", "-p", "unused=1"}).code, 0);
  for (const char* margin : {"--alpha=0.05", "--margin=100"}) {
    const auto result = compare({"unused=0", "unused=1", margin}, 1);
    EXPECT_EQ(result["verdict"], "cannot tell");
    for (const char* key : {"runs", "repeated_seeds", "missing"}) EXPECT_EQ(result["b"][key], 3);
  }
}

TEST_F(Groups, AnUnclearGroupIsRefused) {
  sweep(R"("seed": 1, "label": "base", "sweep": {"unused": [0, 1]}, "replicates": 2)");
  for (const auto& [group, message] : std::vector<std::pair<std::string, std::string>>{
           {"base", "mixes runs that differ in unused"},
           {"bass", "did you mean 'base'"},
           {"unusd=1", "did you mean 'unused'"},
           {"unused=2", "no run that fits"},
           {"base,unused=0", "in both groups"}}) {
    const Exit exit = lockstep({"compare", "--groups", "unused=0", group});
    EXPECT_EQ(exit.code, 2);
    EXPECT_THAT(exit.err, HasSubstr(message));
  }
  EXPECT_THAT(lockstep({"compare", "--groups", "unused=0", "unused=1", "--metric", "led"}).err,
              HasSubstr("did you mean 'lead'"));
}

TEST_F(Groups, TheSummaryAndItsViewAgreeEvenFarFromZero) {
  for (const std::string replicates : {"2", "21", "22", "60"}) {
    sweep(R"("seed": 1, "sweep": {"drift": [0, 1e9]}, "replicates": )" + replicates);
    const auto rows = lockstep({"summary", "--metric", "l*", "--json"}).json();
    const auto view =
        sql("SELECT params ->> 'drift', n, mean, low, high FROM sweep_summary ORDER BY 1");
    ASSERT_EQ(rows.size(), 2);
    for (std::size_t arm = 0; arm < 2; ++arm) {
      EXPECT_EQ(rows[arm]["drift"], view[arm][0]);
      EXPECT_EQ(rows[arm]["runs"], view[arm][1]);
      EXPECT_NEAR(rows[arm]["lead"], view[arm][2], 1e-5);
      EXPECT_NEAR(rows[arm]["lead low"], view[arm][3], 1e-5);
      EXPECT_NEAR(rows[arm]["lead high"], view[arm][4], 1e-5);
    }
  }
  // Twelve steps of variance 1, and eleven letters of weight 1.
  const auto row = lockstep({"summary", "drift=0", "--json"}).json().at(0);
  EXPECT_NEAR(row["lead"], 11, 1.5);
  EXPECT_NEAR(row["lead high"].get<double>() - row["lead"].get<double>(), 2 * std::sqrt(12.0 / 60),
              0.25);
}

TEST_F(Groups, ThreeDifferencesThatAreEqualButForRoundingProveNothing) {
  sweep(R"("seed": 1, "sweep": {"drift": [0, 0.01]}, "replicates": 3)");
  EXPECT_EQ(compare({"drift=0", "drift=0.01"}, 1)["verdict"], "cannot tell");
}

TEST_F(Groups, AMeanOfOnlySomeRunsIsPointedOut) {
  scratch.write("s.json", R"({"model": "ants", "seed": 1, "replicates": 3, "ticks": 2})");
  ASSERT_EQ(lockstep({"sweep", "s.json"}).code, 0);
  EXPECT_EQ(lockstep({"summary", "--metric", "ant.x.mean"}).err, "");
  scratch.write("s.json",
                R"({"model": "ants", "seed": 2, "replicates": 2, "ticks": 2, "watchers": []})");
  ASSERT_EQ(lockstep({"sweep", "s.json"}).code, 0);
  EXPECT_THAT(lockstep({"summary", "--metric", "ant.x.mean"}).err,
              HasSubstr("Some runs have no value for ant.x.mean"));
}

}  // namespace
