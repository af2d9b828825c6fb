// What keeps a model short: names from the source, breeding, richer fields, and a role's numbers.
#include <lockstep/spaces.hpp>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace {

using namespace lockstep;

struct WorkerBee {
  Vec2 velocity{};
  std::optional<Cell> home{};
  std::optional<int> since{};
  [[nodiscard]] double speed() const { return velocity.length(); }
  static constexpr auto fields =
      lockstep::fields<&WorkerBee::velocity, &WorkerBee::home, &WorkerBee::speed>(
          field("sick_since", &WorkerBee::since));
};

TEST(ShortForms, StructsGiveAColumnEachAndEmptyOptionalsAreNull) {
  Simulation sim;
  const Role bees = sim.role<WorkerBee>();
  EXPECT_EQ(bees, sim.role("model", "worker_bee"));
  sim.launch(WorkerBee{{3, 4}}, bees);
  sim.launch(WorkerBee{{0, 1}, Cell{7, 8}, 0}, bees);
  sim.launch(WorkerBee{{0, 2}, {}, 5}, bees);

  EXPECT_THAT(NumericProbe(bees, "velocity_y").numbers(), ElementsAre(4, 1, 2));
  EXPECT_THAT(NumericProbe(bees, "speed").numbers(), ElementsAre(5, 1, 2));
  EXPECT_EQ(NumericProbe(bees, "sick_since").mean(), 2.5);
  const Column homes = FieldProbe(bees, "home_y").values();
  EXPECT_TRUE(homes.is_null(0) && homes.is_null(2));
  EXPECT_EQ(homes.integers[1], 8);

  const auto before = sim.digest();
  sim.intervene({0, {2}, "sick_since", "null"});
  sim.intervene({0, {2}, "velocity_x", "6"});
  sim.start();
  EXPECT_EQ(sim.peek<WorkerBee>({2})->since, std::nullopt);
  EXPECT_EQ(sim.peek<WorkerBee>({2})->velocity, (Vec2{6, 1}));
  EXPECT_NE(sim.digest().state, before.state);
}

TEST(ShortForms, AnEmptyOptionalIsNotHashedAsZero) {
  const auto state = [](std::optional<int> since) {
    Simulation sim;
    sim.launch(WorkerBee{.since = since});
    return sim.digest().state;
  };
  EXPECT_NE(state(0), state({}));
}

TEST(ShortForms, AGlobalHasTheSameColumns) {
  Simulation sim;
  const auto& global = sim.add<Global<WorkerBee>>("bee", {{3, 4}});
  std::vector<std::string> names;
  for (const auto& column : global.columns()) names.push_back(column.name);
  EXPECT_THAT(names,
              ElementsAre("velocity_x", "velocity_y", "home_x", "home_y", "speed", "sick_since"));
  EXPECT_TRUE(global.table()[2].is_null(0));
  EXPECT_EQ(global.table()[4].reals[0], 5);
}

TEST(ShortForms, AnyFieldValueCanBeLogged) {
  EXPECT_EQ(detail::format_line("{} {} {} {} {} {:.1f}", Vec2{1, 2.5}, std::optional<Cell>(),
                                std::optional(3), Address{4}, Outcome::no_recipient, 0.25),
            R"({"x":1.0,"y":2.5} null 3 4 no recipient 0.2)");
}

TEST(ShortForms, QuantilesAndGiniOfARole) {
  Simulation sim;
  const Role bees = sim.role<WorkerBee>();
  for (const double x : {4.0, 1.0, std::nan(""), 3.0, 2.0}) sim.launch(WorkerBee{{x, -1}}, bees);
  const NumericProbe probe(bees, "velocity_x");
  EXPECT_EQ(probe.quantile(0.25), 1.75);
  EXPECT_EQ(probe.gini(), 0.25);
  EXPECT_THAT(error_of([&] { return probe.quantile(50); }), HasSubstr("from 0 to 1"));
  EXPECT_THAT(error_of([&] { return NumericProbe(bees, "velocity_y").gini(); }),
              HasSubstr("below 0"));
}

TEST(Breeding, AChildHasItsParentsRolesAndPlacesBeforeItsHookRuns) {
  struct Child {
    Turtles* pond;
    Vec2* seen;
    void activate(Self& self) const { *seen = pond->position(self); }
  };
  support::Stage stage;
  Simulation& sim = stage.sim;
  auto& pond = sim.add<Turtles>("pond", {10, 10});
  auto& field = sim.add<Grid>("field", {.width = 4, .height = 4, .shared = true});
  auto& elsewhere = sim.add<Grid>("elsewhere", {1, 1});
  const Role frogs = sim.role("pond", "frog");
  const Role singers = sim.role("choir", "singer");
  const Role gone = sim.role("school", "pupil");
  Self parent = stage.launch(frogs, singers, gone);
  parent.leave(gone);
  pond.place(parent, {2, 3});
  pond.set_heading(parent, 45);
  field.place(parent, {1, 2});

  Vec2 seen;
  const Address child = *parent.breed(Child{&pond, &seen});
  EXPECT_TRUE(frogs.played_by(child) && singers.played_by(child) &&
              gone.group().members().played_by(child));
  EXPECT_FALSE(gone.played_by(child) || elsewhere.contains(child));
  EXPECT_EQ(seen, (Vec2{2, 3}));
  EXPECT_EQ(pond.heading(child), 45);
  EXPECT_EQ(field.cell_of(child), (Cell{1, 2}));

  parent.die();
  EXPECT_THAT(error_of([&] { parent.breed(WorkerBee{}); }), HasSubstr("before die()"));
}

TEST(ShortForms, AFilledTypeHasOneRoleWhicheverNamesItFirst) {
  Simulation sim;
  auto& hive = sim.add<Grid>("hive", {3, 3});
  EXPECT_EQ(hive.fill(sim, 2, WorkerBee{}), sim.role("hive", "worker_bee"));
  EXPECT_EQ(sim.role<WorkerBee>().size(), 2);
  const Role actors = sim.role<support::Actor>();
  EXPECT_EQ(hive.fill(sim, 1, support::Actor{}), actors);
}

struct Insect {
  std::uint8_t legs = 6;
  static constexpr auto fields = lockstep::fields<&Insect::legs>();
};
struct Beetle : Insect {};

TEST(ShortForms, ACountByMemberNeedsTheAgentsOwnTypeAndComparesByValue) {
  Simulation sim;
  auto& log = sim.add<Grid>("log", {3, 3});
  log.fill(sim, 9, Beetle{});
  const Address middle = *log.random_agent({1, 1}, sim.random());
  EXPECT_EQ(log.count_neighbours<Beetle>(middle, 1, &Beetle::legs, 6), 8);
  EXPECT_EQ(log.count_neighbours<Beetle>(middle, 1, &Beetle::legs, 6.5), 0);
  EXPECT_EQ(log.count_neighbours<Beetle>(middle, 3, &Beetle::legs, 256 + 6), 0);
  EXPECT_THAT(error_of([&] { return log.count_neighbours(middle, 1, &Beetle::legs, 6); }),
              HasSubstr("name the agents' own type"));
  EXPECT_THAT(error_of([&] { return log.nearest<Insect>(middle); }), HasSubstr("the type Insect"));
}

TEST(Breeding, AParentThatIsKilledInAParallelPassStillHasItsChild) {
  Simulation sim;
  const Role bees = sim.role<WorkerBee>();
  sim.launch<WorkerBee>(2, bees);
  sim.activate_parallel<WorkerBee>(bees, [](WorkerBee& bee, ParallelSelf& self) {
    self.kill({2});
    self.breed(bee);
  });
  sim.step();
  EXPECT_THAT(bees.players(), ElementsAre(Address{1}, Address{3}, Address{4}));
}

TEST(Breeding, AColonyFillsAGridAndThenStops) {
  for (const int threads : {1, 3}) {
    Simulation sim(1);
    sim.use_threads(threads);
    auto& dish = sim.add<Grid>("dish", {6, 5});
    const Role bees = dish.fill(sim, 1, WorkerBee{});
    sim.activate_parallel<WorkerBee>(bees,
                                     [](WorkerBee& bee, ParallelSelf& self) { self.breed(bee); });
    sim.run(2);
    EXPECT_EQ(bees.size(), 4);
    sim.run(40);
    EXPECT_EQ(bees.size(), 30);
    EXPECT_EQ(dish.empty_cells(), 0);
    EXPECT_FALSE(sim.alive({31}));
  }
}

}  // namespace
