// MadKit's tutorial for its synchronous engine, class for class: an ant, an activator, an observer
// and a scheduler that launches and runs them.
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace {

struct SmallAnt {
  double x = 0;
  double y = 0;
  Role ant{};
  static constexpr auto fields =
      lockstep::fields(field("x", &SmallAnt::x), field("y", &SmallAnt::y));

  void activate(Self& self) {
    ant = self.sim.role("mysimu", "ant");
    self.join(ant.group());
    self.request(ant);
  }

  void walk(Self& self) {
    x += self.random.uniform() - 0.5;
    y += self.random.uniform() - 0.5;
  }
};

struct AntActivator : Activator {
  explicit AntActivator(Role role) : Activator(role, {.frozen = true}) {}

  void execute(Self& scheduler) override { for_each<SmallAnt>(scheduler, &SmallAnt::walk); }
};

using Maxima = std::vector<std::pair<double, double>>;

struct AntObserver : Watcher {
  Maxima* printed;
  NumericProbe* p1 = nullptr;
  NumericProbe* p2 = nullptr;

  void activate() {
    p1 = &add(NumericProbe(role("mysimu", "ant"), "x", true));
    p2 = &add(NumericProbe(role("mysimu", "ant"), "y", true));
    request(role("mysimu", "observer"));
    update();
  }

  void observe_ants() const { printed->emplace_back(p1->max(), p2->max()); }

  static constexpr auto methods =
      lockstep::methods(method<&AntObserver::observe_ants>("observeAnts"));
};

struct MySchedulerAgent : Scheduler {
  Maxima* printed;
  AntActivator* a1 = nullptr;
  NamedActivator* a2 = nullptr;

  void activate(Self& self) {
    Simulation& sim = self.sim;
    self.found(sim.group("mysimu"));
    self.request(sim.role("mysimu", "scheduler"));
    a1 = &add(AntActivator(sim.role("mysimu", "ant")));
    a2 = &add(NamedActivator("observeAnts", sim.role("mysimu", "observer")));

    for (int i = 0; i < 100; ++i) sim.launch("An ant", SmallAnt{});
    sim.launch("My observer", AntObserver{{}, printed});
    update();
    sim.pace(std::chrono::milliseconds(1));
  }

  // The body of the loop.
  void live(Self& self) const {
    a1->execute(self);
    a2->execute(self);
  }
};

TEST(Tutorial, TheObserverSeesTheMaximaOfEachTurn) {
  Simulation sim(1);
  Maxima printed;
  const Address scheduler = sim.launch(MySchedulerAgent{{}, &printed});
  EXPECT_EQ(sim.run(3), 3);
  EXPECT_EQ(sim.group("mysimu").manager(), scheduler);

  // The same walk without the engine.
  Maxima expected(3, {-9, -9});
  for (std::int64_t id = 2; id <= 101; ++id) {
    Random random(1, id);
    for (double x = 0, y = 0; auto& [max_x, max_y] : expected) {
      max_x = std::max(max_x, x += random.uniform() - 0.5);
      max_y = std::max(max_y, y += random.uniform() - 0.5);
    }
  }
  EXPECT_EQ(printed, expected);
}

}  // namespace
}  // namespace lockstep::detail
