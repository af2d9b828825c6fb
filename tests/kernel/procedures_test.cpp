#include <support/procedures.hpp>
// After GoogleTest.
#include <rapidcheck/gtest.h>

namespace lockstep::detail {
namespace {

using Procedures = support::ProcedureTest;

TEST_F(Procedures, CallEachOtherReturnValuesAndJumpOverEmptyTime) {
  play([&]() -> Procedure<> {
    const int first = co_await give(2, 1'000'000'000);
    note(first + co_await give(3, 5));
  });
  EXPECT_THAT(notes, ElementsAre("1000000005: 5"));
}

TEST_F(Procedures, SleepersWakeInTheOrderInWhichTheyWentToSleep) {
  for (const int first_nap : {2, 1, 0}) {
    self.spawn([=, this]() -> Procedure<> {
      co_await self.sleep(first_nap);
      co_await self.sleep(5 - first_nap);
      note(first_nap);
    });
  }
  sim.activate([&](Simulation&) { note("activator"); }, {.from = 5, .to = 5});
  EXPECT_EQ(sim.run(), 6);
  EXPECT_THAT(notes, ElementsAre("5: activator", "5: 0", "5: 1", "5: 2"));
}

TEST_F(Procedures, JoinGivesValuesInArgumentOrderAndAFailureCancelsTheRest) {
  play([&]() -> Procedure<> {
    const auto [a, b, nothing] = co_await self.join(give(1, 5), give(2, 3), self.sleep(1));
    note((10 * a) + b);
    try {
      co_await self.join(give(1, 100, "slow"), fail("broken", 2));
    } catch (const std::runtime_error& error) {
      note(error.what());
    }
  });
  EXPECT_THAT(notes, ElementsAre("5: 12", "7: ~slow", "7: broken"));
  EXPECT_EQ(sim.now(), 8);
}

TEST_F(Procedures, TheFirstToEndDecidesARaceAndTheLoserTakesNoFurtherStep) {
  play([&]() -> Procedure<> {
    const auto loser = [&]() -> Procedure<> {
      co_await self.sleep(3);
      note("too late");
    };
    const auto winner = co_await self.race(give(1, 9, "slow"), give(2, 3), loser);
    note(fmt::format("part {} gave {}", winner.index(), std::get<1>(winner)));
  });
  EXPECT_THAT(notes, ElementsAre("3: ~slow", "3: part 1 gave 2"));
  EXPECT_EQ(error_of([&] {
              play([&]() -> Procedure<> { co_await self.race(give(1, 9), fail("first", 1)); });
            }),
            "first");
}

TEST_F(Procedures, SatisfyTakesTheFirstSuccessAndFailsOnlyIfAllDo) {
  const auto some = self.satisfy(fail("no", 1), give(7, 2), give(8, 3));
  const auto none = self.satisfy(fail("no", 1), fail("never", 2));
  sim.run();
  EXPECT_EQ(std::get<1>(some.get()), 7);
  EXPECT_EQ(error_of([&] { none.get(); }), "never");
  sim.finish();
}

TEST_F(Procedures, AnyNumberOfOneTypeCombine) {
  const auto three = [&] {
    std::vector<Procedure<int>> parts;
    for (const int delay : {3, 1, 2}) parts.push_back(give(10 * delay, delay));
    return parts;
  };
  const auto all = self.join(three());
  const auto first = self.race(three());
  const auto empty = self.join(std::vector<Procedure<int>>());
  sim.run();
  EXPECT_THAT(all.get(), ElementsAre(30, 10, 20));
  EXPECT_THAT(first.get(), testing::Pair(1, 10));
  EXPECT_THAT(empty.get(), IsEmpty());
}

TEST_F(Procedures, ANamedFutureSurvivesARaceAndAHandedOverOneDoesNot) {
  play([&]() -> Procedure<> {
    const Future<int> work = self.fork(give(7, 10));
    co_await self.race(work, self.sleep(2), self.join(give(1, 5, "inner")));
    note(co_await work);
  });
  EXPECT_THAT(notes, ElementsAre("2: ~inner", "10: 7"));
}

TEST_F(Procedures, AForkEndsWithItsParentAndASpawnDoesNot) {
  play([&]() -> Procedure<> {
    const auto parent = [&]() -> Procedure<> {
      const auto local = guard("parent");
      self.spawn(give(0, 5, "spawned"));
      self.fork(give(0, 5, "forked"));
      co_await self.sleep(1);
    };
    self.fork(give(0, 2, "uncle"));
    co_await parent();
    co_await self.sleep(2);
  });
  EXPECT_THAT(notes, ElementsAre("1: ~parent", "1: ~forked", "2: ~uncle", "5: ~spawned"));
}

TEST_F(Procedures, CancellingUnwindsTheFramesAndRemovesTheirTimers) {
  const auto victim = self.spawn([&]() -> Procedure<> {
    const auto outer = guard("outer");
    co_await give(0, 1000, "inner");
  });
  self.spawn([&]() -> Procedure<> {
    try {
      co_await victim;
    } catch (const Cancelled&) {
      note("cancelled");
    }
  });
  sim.run(3);
  victim.cancel();
  EXPECT_EQ(sim.run(), 4);
  EXPECT_THAT(notes, ElementsAre("3: ~inner", "3: ~outer", "3: cancelled"));
}

TEST_F(Procedures, EndWithTheirAgentEvenIfOneOfThemKillsIt) {
  self.spawn([&]() -> Procedure<> {
    const auto outer = guard("parent");
    const std::string word = "still there, and too long to be stored inline";
    self.fork([&]() -> Procedure<> {
      self.die();
      note(word.substr(0, 11));
      co_await self.sleep(1);
      note("undead");
    });
    co_await self.sleep(9);
  });
  EXPECT_EQ(sim.run(), 1);
  EXPECT_THAT(notes, ElementsAre("0: still there", "0: ~parent"));
}

TEST_F(Procedures, AnExceptionThatNobodyAwaitsFailsTheRun) {
  self.spawn(fail("lost", 4));
  EXPECT_EQ(error_of<RunError>([&] { sim.run(); }), "tick 4: agent 1 (Actor): lost");
}

TEST_F(Procedures, AKeptFutureHoldsItsFailureUntilItIsAwaitedOrTheRunEnds) {
  const auto awaited = self.spawn(fail("found", 1));
  const auto ignored = self.spawn(fail("lost", 1));
  sim.run();
  EXPECT_EQ(error_of([&] { awaited.get(); }), "found");
  EXPECT_THAT(error_of<RunError>([&] { sim.finish(); }), HasSubstr("agent 1 (Actor): lost"));
}

TEST_F(Procedures, AForeignAwaitIsAnErrorAndNotAHang) {
  self.spawn([]() -> Procedure<> { co_await std::suspend_always(); });
  EXPECT_THAT(error_of<RunError>([&] { sim.run(); }), HasSubstr("not Lockstep's"));
}

Procedure<int> descend(Self self, int depth, Tick rest) {
  if (depth > 0) co_return 1 + co_await descend(self, depth - 1, rest);
  co_await self.sleep(rest);
  co_return 0;
}

Procedure<> beget(Self self, int generations) {
  if (generations > 0) self.fork(beget(self, generations - 1));
  co_await self.sleep(100);
}

// CI also runs this at -O0 under ASan, where any recursion would overflow the stack.
TEST_F(Procedures, AMillionDeepChainReturnsOrIsCancelled) {
  const auto returning = self.spawn(descend(self, 1'000'000, 1));
  sim.run();
  EXPECT_EQ(returning.get(), 1'000'000);
  self.spawn(descend(self, 1'000'000, 100));
  self.spawn(beget(self, 100'000));
  sim.step();
  self.die();
  EXPECT_EQ(sim.part<Runtime>()->live(), 0);
}

// Random trees of all that procedures can do, with failures, cancellations and deaths among it.
struct Jungle {
  Random random;
  Subject<std::string> call;
  Resource perch{"perch", 2};
  std::shared_ptr<int> token = std::make_shared<int>();  // Every live frame holds a copy.
  std::vector<Future<int>> futures{};
  std::vector<Address> agents{};

  Procedure<int> leaf(Self self) {
    const auto held = token;
    const Tick patience = random.integer(0, 3);
    const std::uint64_t choice = random.below(20);
    if (choice < 8) co_await self.sleep(patience);
    if (choice == 8) throw std::runtime_error("fell");
    if (choice == 9 && random.bernoulli(0.2)) self.sim.kill(random.pick(agents));
    if (choice == 10) random.pick(futures).cancel();
    if (choice == 11) co_await random.pick(futures);
    if (choice == 12 || choice == 13) self.signal(call, std::string(40, 'a'));
    if (choice == 14) co_await self.wait(call, {.timeout = patience});
    if (choice == 15) co_await self.queue(call).next(patience);
    if (choice > 15) {
      const auto hold = co_await perch.acquire(1, patience);
      co_await self.sleep(1);
    }
    co_return 1;
  }

  Procedure<int> tree(Self self, int depth) {
    const auto held = token;
    const std::uint64_t choice = depth == 0 ? 7 : random.below(7);
    const auto branch = [&] { return tree(self, depth - 1); };
    try {
      if (choice == 0) co_await self.join(branch(), branch(), self.fork(branch()));
      if (choice == 1) co_await self.race(branch(), self.join(branch(), branch()));
      if (choice == 2) co_await self.satisfy(branch(), branch(), random.pick(futures));
      if (choice == 3) futures.push_back(self.spawn(branch()));
      if (choice == 4) futures.push_back(self.fork(branch()));
      if (choice >= 3 && choice <= 6) co_await branch();
    } catch (const std::runtime_error&) {
      if (random.bernoulli(0.5)) throw;
    }
    co_return co_await leaf(self);
  }
};

struct Ledger final : Watcher, ProcedureListener {
  std::map<ProcedureId, int> open;

  void on_start(const ProcedureView& procedure) override { ++open[procedure.id]; }
  void on_end(ProcedureId procedure, Ending /*ending*/) override { --open[procedure]; }
};

Digest explore(std::uint64_t seed, Tick ticks, bool kill_all) {
  Jungle jungle{Random(seed, 0), {}};
  Digest digest;
  {
    Simulation sim;
    const Ledger& ledger = sim.watch(Ledger{});
    jungle.call = sim.subject<std::string>("call");
    for (int i = 0; i < 6; ++i) {
      Self self = support::self_of(sim, jungle.agents.emplace_back(sim.launch(support::Actor{})));
      jungle.futures.push_back(self.spawn(jungle.tree(self, 4)));
    }
    try {
      sim.run(ticks);
    } catch (const RunError& error) {
      RC_LOG() << error.what();  // A failure that nobody awaited.
    }
    digest = sim.digest();
    if (kill_all) {
      for (const Address agent : jungle.agents) sim.kill(agent);
      RC_ASSERT(sim.part<Runtime>()->live() == 0U);
      RC_ASSERT(
          std::ranges::all_of(ledger.open, [](const auto& entry) { return entry.second == 0; }));
    }
  }
  RC_ASSERT(jungle.token.use_count() == 1);
  RC_ASSERT(jungle.perch.free() == 2 && jungle.perch.waiting() == 0U);
  RC_ASSERT(std::ranges::all_of(jungle.futures, &Future<int>::done));
  return digest;
}

RC_GTEST_PROP(ProcedureTrees, LeaveNothingBehindAndRepeatExactly, (std::uint64_t seed)) {
  const Tick ticks = *rc::gen::element(1, 4, 100);
  RC_ASSERT(explore(seed, ticks, true) == explore(seed, ticks, false));
}

}  // namespace
}  // namespace lockstep::detail
