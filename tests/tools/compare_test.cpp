#include <support/cli.hpp>

namespace {

using support::Json;

struct Comparing : support::CliTest {
  // Compares two runs of one seed, which differ by these options.
  [[nodiscard]] Json compare(const support::Words& a, const support::Words& b) const {
    for (auto [words, db] : {std::pair{a, "a.db"}, {b, "b.db"}}) {
      words.insert(words.begin(), {"run", "zoo", "--seed", "1", "--db", db});
      EXPECT_NE(lab(words).code, 2);
    }
    const support::Exit exit = lockstep({"compare", "a.db:last", "b.db:last", "--json"});
    EXPECT_EQ(exit.code, exit.json()["identical"] ? 0 : 1);
    return exit.json();
  }
};

TEST_F(Comparing, SameSeedsAreIdenticalAndAnotherDiffersFromTheFirstStep) {
  for (const char* seed : {"1", "1", "2"}) run({"ants", "--seed", seed});
  const support::Exit same = lockstep({"compare", "1", "2"});
  EXPECT_EQ(same.code, 0);
  EXPECT_THAT(same.out, HasSubstr("identical at every tick from 0 to 100"));
  const support::Exit different = lockstep({"compare", "1", "3"});
  EXPECT_EQ(different.code, 1);
  EXPECT_THAT(different.out, HasSubstr("different from tick 1, in Ant.x, Ant.y"));
  EXPECT_THAT(different.out, testing::ContainsRegex("seed +1 +2"));
}

TEST_F(Comparing, ADifferenceThatHealsIsFoundWithTheParametersBehindIt) {
  const Json result = compare({}, {"-p", "fault=blip"});
  EXPECT_EQ(result["a"]["fingerprint"], result["b"]["fingerprint"]);
  EXPECT_EQ(
      result["divergence"],
      R"({"tick": 6, "exact": true, "last_same": 5, "reason": "digest", "parts": ["Lamp.lit"]})"_json);
  EXPECT_EQ(result["params"], R"({"fault": {"a": "none", "b": "blip"}})"_json);
}

TEST_F(Comparing, SparseDigestsGiveAStretchAndSaySo) {
  const Json result =
      compare({"--fingerprint-every", "2"}, {"-p", "fault=blip", "--fingerprint-every", "3"});
  EXPECT_EQ(result["divergence"]["tick"], 6);
  EXPECT_EQ(result["divergence"]["last_same"], 0);
  EXPECT_EQ(result["divergence"]["exact"], false);
  const Json ends_only = compare({"--fingerprint-every", "0"}, {});
  EXPECT_EQ(ends_only["identical"], true);
  EXPECT_EQ(ends_only["digests_checked"], 1);
}

TEST_F(Comparing, RunsThatEndDifferentlyAreNeverIdentical) {
  const Json shorter = compare({}, {"--ticks", "7"})["divergence"];
  EXPECT_EQ(shorter["reason"], "length");
  EXPECT_EQ(shorter["tick"], 8);
  EXPECT_EQ(compare({"--ticks", "5"}, {"-p", "fault=tick"})["divergence"]["reason"], "ending");
  EXPECT_EQ(compare({"-p", "fault=set_up"}, {"-p", "fault=set_up"})["divergence"]["reason"],
            "unknown");
}

TEST_F(Comparing, WatchingChangesNothing) {
  const Json result =
      compare({"--no-watch"}, {"--watch", "samples:role=creature,subset=5", "--watch",
                               "stats:role=creature,by=luck,quantiles=0.5", "--watch",
                               "messages:role=creature,every=2", "--watch", "population", "--watch",
                               "moody", "--watch", "console:role=lamp", "--log-level", "trace"});
  EXPECT_EQ(result["identical"], true);
  EXPECT_EQ(result["digests_checked"], 21);
}

}  // namespace
