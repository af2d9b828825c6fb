// Who may change the world, and what a Self does once its agent is gone.
#include <lockstep/spaces.hpp>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace {

using namespace lockstep;

struct Purse {
  int coins = 0;
  static constexpr auto fields = lockstep::fields(field("coins", &Purse::coins));
};

struct Knock {};

template <class T>
constexpr bool is_const_view = std::is_const_v<std::remove_pointer_t<std::remove_reference_t<T>>>;

using WatchersView = const Simulation&;
static_assert(
    is_const_view<decltype(std::declval<WatchersView>().world().population.chunk(0).agent(0))>);
static_assert(is_const_view<
              decltype(std::declval<WatchersView>().world().population.chunk(0).agent<Purse>(0))>);
static_assert(
    is_const_view<decltype(*std::declval<WatchersView>().world().environment.features()[0])>);
static_assert(
    is_const_view<decltype(*std::declval<WatchersView>().world().environment.fields()[0].space)>);
static_assert(is_const_view<decltype(std::declval<WatchersView>().world().sim())>);

// A model with one of everything, and all the ways to change it through captured references.
struct Everything {
  Simulation sim{1};
  Role role = sim.role("town", "actor");
  Address one = sim.launch(support::Actor{}, role);
  Self kept = support::self_of(sim, one);
  Subject<> bell = sim.subject("bell");
  Grid& grid = sim.add<Grid>("grid", {.width = 2, .height = 2});
  Turtles& turtles = sim.add<Turtles>("turtles", {.width = 2, .height = 2});
  Network& network = sim.add<Network>("network");
  Layer<double>& mud = sim.add<Layer<double>>("mud", grid.lattice());
  Global<Purse>& purse = sim.add<Global<Purse>>("purse");

  Everything() {
    grid.place(one, {0, 0});
    turtles.place(one, {0, 0});
    sim.activate([this](Simulation&) { sim.from_outside().send(one, Knock{}); });
  }

  std::vector<std::function<void()>> changes() {
    return {[this] { sim.launch(Purse{}); },
            [this] { sim.declare<Purse>(); },
            [this] { sim.kill(one); },
            [this] { sim.get<support::Actor>(one); },
            [this] { sim.random().bits(); },
            [&stream = sim.random()] { stream.bits(); },
            [this] { sim.activate([](Simulation&) {}); },
            [this] { sim.activate<&support::Actor::act>(role); },
            [this] { sim.scheduler().update(); },
            [this] { sim.after_tick([](Simulation&) {}); },
            [this] { sim.report("x", 1); },
            [this] { sim.halt(); },
            [this] { sim.intervene({5, one, "x", "1"}); },
            [this] { sim.add<Network>("another"); },
            [this] { sim.skill("job"); },
            [this] { sim.subject("other"); },
            [this] { sim.read_file("any"); },
            [this] { sim.use_threads(2); },
            [this] { sim.step(); },
            [this] { kept.die(); },
            [this] { kept.send(one, Knock{}); },
            [this] { kept.receive<Knock>(); },
            [this] { kept.leave(role); },
            [this] { kept.signal(bell); },
            [this] { kept.spawn([] {}); },
            [this] { grid.move(one, {1, 1}); },
            [this] { grid.remove(one); },
            [this] { turtles.turn(one, 10); },
            [this] { turtles.forward(one); },
            [this] { network.connect(one, one); },
            [this] { mud[{1, 1}] += 1; },
            [this] { mud.values()[0] += 1; },
            [this] { mud.diffuse(0.5); },
            [this] { purse->coins += 1; }};
  }
};

struct Meddler final : Watcher {
  std::function<void()> work;
  void observe() const { work(); }
};

struct Eavesdropper final : Watcher, MessageListener {
  explicit Eavesdropper(std::function<void()> work) : work(std::move(work)) {}
  void on_send(const MessageView& /*message*/) override { work(); }
  std::function<void()> work;
};

void expect_each_change_refused(auto arrange, const char* message) {
  for (std::size_t i = 0; i < Everything().changes().size(); ++i) {
    Everything world;
    arrange(world, world.changes()[i]);
    EXPECT_THAT(error_of<RunError>([&] { world.sim.run(3); }), HasSubstr(message)) << i;
  }
}

TEST(Access, AWatcherChangesNothingThroughACapturedReference) {
  expect_each_change_refused(
      [](Everything& world, const auto& change) { world.sim.watch(Meddler{{}, change}); },
      "a watcher cannot change");
  expect_each_change_refused(
      [](Everything& world, const auto& change) { world.sim.watch(Eavesdropper(change)); },
      "a watcher cannot change");
}

TEST(Access, NorDoesAParallelPass) {
  expect_each_change_refused(
      [](Everything& world, const auto& change) {
        world.sim.activate_parallel<support::Actor>(
            world.role, [=](support::Actor&, ParallelSelf&) { change(); });
      },
      "read-only in a parallel pass");
}

TEST(Access, NorDoesAnEvaluator) {
  Everything world;
  const auto queue =
      world.kept.queue(world.bell, [&](const auto&) { return ++world.purse->coins > 0; });
  world.kept.signal(world.bell);
  EXPECT_THAT(error_of<RunError>([&] { world.sim.run(1); }),
              HasSubstr("an evaluator cannot change 'purse'"));
}

TEST(Access, AWatcherMayReadThroughAReferenceThatIsNotConst) {
  Everything world;
  world.mud[{1, 0}] = 2;
  world.purse->coins = 3;
  double seen = 0;
  world.sim.watch(
      Meddler{{}, [&] { seen += world.mud[{1, 0}] + world.mud.values()[1] + world.purse->coins; }});
  world.sim.run(1);
  EXPECT_EQ(seen, 14);
}

TEST(KeptSelf, NeverActsForTheAgentThatTakesItsSlot) {
  support::Stage stage;
  Simulation& sim = stage.sim;
  const Role role = sim.role("town", "actor");
  auto& grid = sim.add<Grid>("grid", {.width = 2, .height = 2});
  Self old = stage.launch(role);
  const auto slot = sim.world().population.find(old.address);
  old.die();
  old.random.bits();  // Its method runs on to its end.
  sim.step();

  Self young = stage.launch(role);
  ASSERT_EQ(sim.world().population.find(young.address), slot);
  grid.place(young, {0, 0});
  young.send(young.address, Knock{});
  sim.run(3);

  EXPECT_FALSE(old.alive());
  old.die();
  EXPECT_EQ(old.unread(), 0);
  EXPECT_FALSE(old.receive<Knock>());
  EXPECT_EQ(old.send(young.address, Knock{}).outcome, Outcome::dead_address);
  EXPECT_EQ(old.leave(role), Outcome::dead_address);
  EXPECT_FALSE(grid.move(old, {1, 1}));
  EXPECT_THAT(error_of([&] { old.random.uniform(); }), HasSubstr("kept after its agent died"));

  EXPECT_TRUE(young.alive());
  EXPECT_EQ(young.unread(), 1);
  EXPECT_EQ(grid.cell_of(young), (Cell{0, 0}));
  EXPECT_EQ(young.random.bits(), Random(1, young.address.id).bits());
}

// All that a new style of agent needs in order to join a simulation.
struct Alarm final : detail::Part, Feature {
  using Options = Tick;
  Alarm(Origin origin, Tick at) : Feature(std::move(origin)), at(at) {}

  [[nodiscard]] Tick next_due() const override { return rings.empty() ? at : never; }
  void end_tick() override {
    if (sim().now() == at) rings.add(at);
  }
  void on_death(Address agent) override { dead.push_back(agent); }
  void hash_events(detail::Digest& digest) const override { digest.add("event:", "rings", rings); }

  [[nodiscard]] std::vector<Attribute> columns() const override { return {}; }
  void read(std::span<Column> /*out*/) const override {}
  void hash(Hasher& /*hasher*/) const override {}

  Tick at;
  Hasher rings;
  std::vector<Address> dead;
};

TEST(Parts, ANewOneIsAskedWithoutAChangeToTheKernel) {
  Simulation sim;
  const auto& alarm = sim.add<Alarm>("alarm", 70);
  const Address agent = sim.launch(Purse{});
  sim.kill(agent);
  EXPECT_EQ(sim.run(), 71);
  EXPECT_THAT(alarm.dead, ElementsAre(agent));
  EXPECT_EQ(sim.digest().parts.back().name, "event:rings");
}

}  // namespace
