#include <set>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace {

using support::Actor;

struct Mortal {
  std::shared_ptr<std::vector<std::string>> events;

  void activate(const Self& self) const {
    events->push_back("activate " + std::string(self.name()));
  }
  void end(Self& self) const {
    events->emplace_back(self.plays(self.sim.role("g", "r")) ? "end in role" : "end");
    self.die();
  }
};

TEST(Agents, RunTheirHooksOnceAndAreDestroyed) {
  const auto events = std::make_shared<std::vector<std::string>>();
  {
    support::Stage stage;
    const Address first = stage.sim.launch("first", Mortal{events}, stage.sim.role("g", "r"));
    stage.sim.launch("second", Mortal{events});
    stage.sim.kill(first);
    stage.sim.step();
    EXPECT_EQ(events.use_count(), 2);
    EXPECT_FALSE(stage.sim.alive(first));
    EXPECT_EQ(stage.sim.launch("third", Mortal{events}), Address{3});
    EXPECT_FALSE(stage.sim.alive(first));
  }
  EXPECT_THAT(*events,
              ElementsAre("activate first", "activate second", "end in role", "activate third"));
  EXPECT_EQ(events.use_count(), 1);
}

TEST(Agents, OnlyReferenceableOnesAreReached) {
  struct Private {};
  Simulation sim;
  const Role role = sim.role("g", "r");
  int runs = 0;
  sim.launch(Private{}, role);
  sim.launch(Actor{[&](Self&) { ++runs; }}, role);
  sim.activate<&Actor::act>(role);
  sim.step();
  EXPECT_EQ(role.size(), 2);
  EXPECT_EQ(Probe(role).size(), 1);
  EXPECT_EQ(runs, 1);
}

TEST(Agents, StayInPlaceWhileOthersAreLaunched) {
  Simulation sim;
  const Address first = sim.launch(Actor{});
  const auto* before = sim.peek<Actor>(first);
  sim.launch<Actor>(5000);
  EXPECT_EQ(sim.peek<Actor>(first), before);
}

TEST(Agents, EndlessBirthsAndDeathsReuseStorage) {
  Simulation sim;
  const Role role = sim.role("g", "r");
  sim.launch<Actor>(100, role);
  sim.activate<Actor>(role, [&](Actor&, Self& self) {
    if (self.address.id == 7 || self.random.bernoulli(0.5)) return;
    self.die();
    sim.launch(Actor{}, role);
  });
  sim.run(1000);
  ASSERT_EQ(role.size(), 100);
  EXPECT_GT(role.player(99).id, 40'000);
  for (const Address agent : role.players())
    EXPECT_LT(sim.world().population.find(agent), 2 * Chunk::size);
  EXPECT_TRUE(sim.alive(Address{7}));
  EXPECT_FALSE(sim.alive(Address{20'000}));
}

std::vector<std::uint64_t> draws_of_agent_one(int bystanders) {
  Simulation sim(9);
  const Role role = sim.role("g", "r");
  std::vector<std::uint64_t> draws;
  sim.launch(Actor{[&](Self& self) { draws.push_back(self.random.bits()); }}, role);
  sim.launch(bystanders, Actor{[](Self& self) { self.random.bits(); }}, role);
  for (int i = 0; i < bystanders; ++i) sim.launch(Watcher{}, role);
  sim.activate<&Actor::act>(role);
  sim.activate<&Actor::act>(role, {.shuffled = true});
  sim.run(5);
  return draws;
}

TEST(Agents, DrawFromStreamsOfTheirOwn) {
  const auto alone = draws_of_agent_one(0);
  EXPECT_EQ(draws_of_agent_one(3), alone);
  EXPECT_EQ(std::set(alone.begin(), alone.end()).size(), 10);
}

TEST(Agents, AnExceptionNamesTheTickTheInnermostAgentAndTheCause) {
  struct Stillborn {
    static void fail() { throw std::runtime_error("no room"); }
    void activate() const {
      if (fails) fail();
    }
    bool fails = true;
  };
  Simulation sim;
  const Role role = sim.role("g", "r");
  sim.launch(Actor{[](Self& self) {
               if (self.now() == 2) self.sim.launch(Stillborn{});
             }},
             role);
  sim.activate<&Actor::act>(role);
  EXPECT_EQ(error_of<RunError>([&] { sim.run(9); }), "tick 2: agent 2 (Stillborn): no room");
  EXPECT_EQ(sim.now(), 2);
  EXPECT_FALSE(sim.step());
}

}  // namespace
}  // namespace lockstep::detail
