#include <lockstep/core/id_set.hpp>
#include <set>
#include <support/actor.hpp>
#include <support/expect.hpp>
#include <support/scratch.hpp>
// After GoogleTest.
#include <rapidcheck/gtest.h>

namespace lockstep::detail {
namespace {

RC_GTEST_PROP(IdSet, BehavesAsAnOrderedSet, (std::uint64_t seed)) {
  const std::int64_t spread = *rc::gen::element(5, 300, 5000, 50'000);
  Random random(seed, 0);
  IdSet ids;
  std::set<std::int64_t> expected;
  for (int i = 0; i < 600; ++i) {
    const bool growing = i % 300 < 150;
    std::int64_t id = random.integer(-spread, spread);
    if (random.bernoulli(growing ? 0.9 : 0.05)) {
      RC_ASSERT(ids.insert(id) == expected.insert(id).second);
    } else {
      if (expected.lower_bound(id) != expected.end()) id = *expected.lower_bound(id);
      RC_ASSERT(ids.erase(id) == (expected.erase(id) == 1));
    }
    RC_ASSERT(ids.size() == expected.size());
    RC_ASSERT(ids.contains(id + 1) == expected.contains(id + 1));
    if (expected.empty()) continue;
    const std::size_t rank = random.below(expected.size());
    RC_ASSERT(ids.nth(rank) == *std::next(expected.begin(), static_cast<std::ptrdiff_t>(rank)));
    RC_ASSERT(ids.lowest() == *expected.begin());
  }
  std::vector<std::int64_t> listed;
  ids.for_each([&](std::int64_t id) { listed.push_back(id); });
  RC_ASSERT(std::ranges::equal(listed, expected));
}

TEST(Errors, SuggestTheNearestName) {
  EXPECT_THAT(unknown_name("key", "Tikcs", {"seed", "ticks", "label"}),
              HasSubstr("did you mean 'ticks'?"));
}

TEST(Log, AStatementThatIsOffOrHasNowhereToGoEvaluatesNothing) {
  Simulation sim;
  int evaluations = 0;
  LOCKSTEP_LOG(sim, debug, "{}", ++evaluations);
  sim.log().console = false;
  LOCKSTEP_LOG(sim, error, "{}", ++evaluations);
  EXPECT_EQ(evaluations, 0);
}

TEST(Log, WritesLevelTickAndAgentToTheConsoleAndTheFile) {
  const support::Scratch scratch;
  support::Stage stage;
  stage.sim.log().level = LogLevel::info;
  stage.sim.log().open(scratch / "log");
  const Self self = stage.launch();
  stage.sim.run(3);
  testing::internal::CaptureStderr();
  LOCKSTEP_LOG(self, info, "energy {}", 2.5);
  LOCKSTEP_LOG(self, debug, "unseen");
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "info tick 3 agent 1: energy 2.5\n");
  EXPECT_EQ(support::read_file(scratch / "log"), "info tick 3 agent 1: energy 2.5\n");
}

}  // namespace
}  // namespace lockstep::detail
