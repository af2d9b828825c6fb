#include <chrono>
#include <set>
#include <support/actor.hpp>
#include <support/expect.hpp>
#include <thread>
// After GoogleTest.
#include <rapidcheck/gtest.h>

namespace lockstep::detail {
namespace {

using support::Actor;

struct Scheduling : testing::Test {
  Simulation sim{1};
  Role role = sim.role("g", "r");
  std::vector<std::int64_t> ran;

  Address launch(std::function<void(Self&)> script = {}) {
    return sim.launch(Actor{[this, script = std::move(script)](Self& self) {
                        ran.push_back(self.address.id);
                        if (script) script(self);
                      }},
                      role);
  }

  std::vector<std::int64_t> tick() {
    sim.step();
    return std::exchange(ran, {});
  }
};

struct Clockwatcher : Watcher {
  std::vector<Tick> seen;
  void observe() { seen.push_back(sim().now()); }
};

TEST_F(Scheduling, AnActivatorMayPrecedeAndOutliveItsRole) {
  sim.activate<&Actor::act>(role);
  EXPECT_THAT(tick(), IsEmpty());
  const Address only = launch();
  EXPECT_THAT(tick(), ElementsAre(1));
  sim.kill(only);
  EXPECT_THAT(tick(), IsEmpty());
  launch();
  EXPECT_THAT(tick(), ElementsAre(2));
}

TEST_F(Scheduling, TheKilledDoNotRunAndTheBornWait) {
  launch([&](Self& self) {
    if (self.now() > 0) return;
    sim.kill(Address{2});
    launch();
  });
  launch();
  launch();
  sim.activate<&Actor::act>(role);
  EXPECT_THAT(tick(), ElementsAre(1, 3));
  EXPECT_THAT(tick(), ElementsAre(1, 3, 4));
}

RC_GTEST_PROP(Pass, CoversThoseWhoHeldTheRoleAndAreStillAlive,
              (std::uint64_t seed, bool shuffled)) {
  Simulation sim(seed);
  const Role role = sim.role("g", "r");
  sim.launch<Actor>(40, role);
  std::set<Address> waiting;
  Address last;
  sim.activate([&](Simulation&) {
    const std::vector<Address> players = role.players();
    waiting = {players.begin(), players.end()};
    last = outside;
  });
  sim.activate<Actor>(role,
                      [&](Actor&, Self& self) {
                        RC_ASSERT(waiting.erase(self.address) == 1U);
                        RC_ASSERT(shuffled || std::exchange(last, self.address) < self.address);
                        const Address victim = self.random.bernoulli(0.5)
                                                   ? self.address
                                                   : role.player(self.random.below(role.size()));
                        if (self.random.bernoulli(0.5)) sim.launch(Actor{}, role);
                        if (self.random.bernoulli(0.1)) {
                          self.leave(role);
                        } else if (self.random.bernoulli(0.5)) {
                          sim.kill(victim);
                          waiting.erase(victim);
                        }
                      },
                      {.shuffled = shuffled});
  while (sim.step(8)) RC_ASSERT(waiting.empty());
}

TEST_F(Scheduling, AShuffledPassHasAFreshOrder) {
  for (int i = 0; i < 20; ++i) launch();
  sim.activate<&Actor::act>(role, {.shuffled = true});
  const auto first = tick();
  EXPECT_THAT(tick(),
              testing::AllOf(testing::Ne(first), testing::UnorderedElementsAreArray(first)));
}

TEST_F(Scheduling, AFrozenActivatorChangesOnlyOnUpdate) {
  launch([&](Self& self) { self.leave(role); });
  const Address second = launch();
  sim.activate<&Actor::act>(role, {.frozen = true});
  launch();
  EXPECT_THAT(tick(), ElementsAre(1, 2));
  sim.kill(second);
  EXPECT_THAT(tick(), ElementsAre(1));
  launch();  // In the dead agent's slot.
  EXPECT_THAT(tick(), ElementsAre(1));
  sim.scheduler().update();
  EXPECT_THAT(tick(), ElementsAre(3, 4));
}

struct Hare {
  std::string* trace;
  void hop() const { *trace += 'h'; }
  static constexpr auto fields = lockstep::fields();
  static constexpr auto methods = lockstep::methods(method<&Hare::hop>("move"));
};

struct Snail {
  std::string* trace;
  void crawl(const Self& self) const { *trace += std::to_string(self.address.id); }
  static constexpr auto fields = lockstep::fields();
  static constexpr auto methods = lockstep::methods(method<&Snail::crawl>("move"));
};

TEST_F(Scheduling, OneActivatorCoversEveryTypeInOrderOfId) {
  std::string trace;
  sim.launch(Hare{&trace}, role);
  sim.launch(Snail{&trace}, role);
  sim.launch(Hare{&trace}, role);
  sim.activate<&Snail::crawl, &Hare::hop>(role);
  sim.activate("move", role);
  sim.activate<Hare, Snail>(role, [](auto& agent) { *agent.trace += '.'; });
  sim.step();
  EXPECT_EQ(trace, "h2hh2h...");
}

TEST_F(Scheduling, ATypeThatWasLeftOutIsAnError) {
  sim.launch(Snail{}, role);
  sim.activate<&Hare::hop>(role);
  EXPECT_THAT(error_of([&] { sim.step(); }), HasSubstr("Snail plays the role 'r'"));
}

TEST_F(Scheduling, AMisspeltMethodIsAnError) {
  sim.launch(Snail{}, role);
  sim.activate("mvoe", role);
  EXPECT_THAT(error_of([&] { sim.step(); }), HasSubstr("did you mean 'move'?"));
}

TEST_F(Scheduling, EmptyTimeIsJumpedOverAndWatchersKeepNothingAlive) {
  std::vector<Tick> turns;
  sim.activate([&](Simulation&) { turns.push_back(sim.now()); },
               {.every = 1'000'000'000, .from = 5, .to = 2'000'000'000});
  const auto& each = sim.watch(Clockwatcher{});
  const auto& inside = sim.watch(Clockwatcher{}, {.from = 100, .to = 200});
  EXPECT_EQ(sim.run(), 1'000'000'006);
  EXPECT_TRUE(sim.halted());
  EXPECT_THAT(turns, ElementsAre(5, 1'000'000'005));
  EXPECT_THAT(each.seen, ElementsAre(0, 5, 6, 1'000'000'005, 1'000'000'006));
  EXPECT_THAT(inside.seen, ElementsAre(1'000'000'005));
}

TEST_F(Scheduling, AWindowsFirstAndLastTickAreObservedOnce) {
  sim.activate<&Actor::act>(role);
  const auto& open = sim.watch(Clockwatcher{}, {.every = 4});
  const auto& even = sim.watch(Clockwatcher{}, {.every = 5});
  const auto& window = sim.watch(Clockwatcher{}, {.every = 3, .from = 2, .to = 7});
  const auto& late = sim.watch(Clockwatcher{}, {.from = 11});
  sim.run(10);
  sim.finish();
  EXPECT_THAT(open.seen, ElementsAre(0, 4, 8, 10));
  EXPECT_THAT(even.seen, ElementsAre(0, 5, 10));
  EXPECT_THAT(window.seen, ElementsAre(2, 5, 7));
  EXPECT_THAT(late.seen, IsEmpty());
}

TEST_F(Scheduling, HaltingCompletesTheTick) {
  launch([&](const Self& self) {
    if (self.now() == 2) sim.halt();
  });
  launch();
  sim.activate<&Actor::act>(role);
  EXPECT_EQ(sim.run(), 3);
  EXPECT_EQ(ran.size(), 6);
}

TEST_F(Scheduling, ASchedulerAgentRunsItsOwnGroupUntilItDies) {
  struct Bell : Activator {
    using Activator::Activator;
    void execute(Self& scheduler) override { shifts->push_back(scheduler.now()); }
    std::vector<Tick>* shifts = nullptr;
  };
  struct Foreman : Scheduler {
    void activate(Self& self) {
      const Role crew = self.sim.role("site", "crew");
      self.found(crew.group());
      add(Bell({.every = 3})).shifts = shifts;
    }
    std::vector<Tick>* shifts;
  };
  std::vector<Tick> shifts;
  const Address foreman = sim.launch(Foreman{{}, &shifts});
  sim.activate([&](Simulation&) { sim.kill(foreman); }, {.from = 7, .to = 7});
  EXPECT_EQ(sim.group("site").manager(), foreman);
  EXPECT_EQ(sim.run(), 8);
  EXPECT_THAT(shifts, ElementsAre(0, 3, 6));
}

TEST_F(Scheduling, ARunCanBePausedAndGoesOn) {
  sim.activate([&](Simulation&) {
    if (sim.now() == 4) sim.pause();
  });
  EXPECT_EQ(sim.run(9), 5);
  EXPECT_EQ(sim.run(9), 9);
}

TEST_F(Scheduling, PacingHoldsTicksBackAndYieldsToAPause) {
  using namespace std::chrono_literals;
  sim.activate<&Actor::act>(role);
  const auto start = std::chrono::steady_clock::now();
  sim.pace(10ms);
  sim.run(5);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 49ms);
  sim.pace(1h);
  const std::jthread other([&] {
    std::this_thread::sleep_for(20ms);
    sim.pause();
  });
  EXPECT_EQ(sim.run(9), 5);
}

RC_GTEST_PROP(Activators, TakeTheirTurnsInOrderHoweverFarApart, (std::uint64_t seed)) {
  Random random(seed, 0);
  Simulation sim;
  std::vector<std::pair<Tick, int>> turns;
  std::vector<std::pair<Tick, int>> expected;
  for (int index = 0; index < 12; ++index) {
    const Schedule schedule{.every = random.integer(1, 60),
                            .from = random.integer(0, 200),
                            .to = random.integer(0, 400)};
    Activator& activator =
        sim.activate([&, index](Simulation&) { turns.emplace_back(sim.now(), index); }, schedule);
    const Tick stop = random.integer(0, 400);
    sim.activate([&activator](Simulation&) { activator.stop(); }, {.from = stop, .to = stop});
    for (Tick tick = schedule.from; tick <= std::min<Tick>(schedule.to, stop);
         tick += schedule.every)
      expected.emplace_back(tick, index);
  }
  sim.run();
  std::ranges::sort(expected);
  RC_ASSERT(turns == expected);
}

TEST_F(Scheduling, AnActivatorThatIsStoppedLongBeforeItsTurnKeepsNothingAlive) {
  Activator& distant = sim.activate([](Simulation&) {}, {.from = 1000});
  sim.activate(
      [&](Simulation&) {
        if (sim.now() == 4) distant.stop();
      },
      {.to = 4});
  EXPECT_EQ(sim.run(), 5);
}

}  // namespace
}  // namespace lockstep::detail
