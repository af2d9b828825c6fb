// Grids, planes and turtles, with each query against brute force.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <lockstep/spaces.hpp>
#include <map>
#include <set>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace {

using namespace lockstep;
using support::Actor;
using Ids = std::multiset<std::int64_t>;

struct Tagged {
  std::int64_t id = 0;
  static constexpr auto fields = lockstep::fields(field("id", &Tagged::id));
};

bool in_reach(const Lattice& lattice, Cell a, Cell b, Reach reach) {
  const auto apart = [&](int offset, int length) {
    return lattice.torus ? std::min(std::abs(offset), length - std::abs(offset)) : std::abs(offset);
  };
  const int dx = apart(a.x - b.x, lattice.width);
  const int dy = apart(a.y - b.y, lattice.height);
  return (reach.diagonals ? std::max(dx, dy) : dx + dy) <= reach.radius;
}

int small(Random& random, int low, int high) { return static_cast<int>(random.integer(low, high)); }

// Agents with odd ids are Tagged, and the others are not.
Address launch_next(Simulation& sim, std::int64_t& last) {
  return ++last % 2 == 1 ? sim.launch(Tagged{last}) : sim.launch(Actor{});
}

// Around the agent if it is on the grid, and otherwise around the cell.
void check_query(const Grid& grid, std::map<Address, Cell>& known, Address agent, Cell cell,
                 Random& random) {
  const Reach reach{random.bernoulli(0.3) ? 1 : small(random, 0, 15), random.bernoulli(0.5)};
  const bool around_agent = known.contains(agent);
  const Cell centre = around_agent ? known[agent] : cell;
  Ids expected;
  Ids expected_tagged;
  for (const auto& [other, at] : known) {
    if (other == agent || !in_reach(grid.lattice(), centre, at, reach)) continue;
    expected.insert(other.id);
    if (other.id % 2 == 1) expected_tagged.insert(other.id);
  }
  Ids found;
  Ids tagged;
  const auto any = [&](Grid::Neighbour other) {
    found.insert(other.cell == known[other.address] ? other.address.id : -1);
  };
  const auto typed = [&](const Tagged& other) { tagged.insert(other.id); };
  around_agent ? grid.for_each_neighbour(agent, reach, any) : grid.for_each_near(cell, reach, any);
  around_agent ? grid.for_each_neighbour<Tagged>(agent, reach, typed)
               : grid.for_each_near<Tagged>(cell, reach, typed);
  RC_ASSERT(found == expected);
  RC_ASSERT(tagged == expected_tagged);
}

RC_GTEST_PROP(Grid, QueriesMatchBruteForce, (std::uint64_t seed, bool torus, bool shared)) {
  support::Stage stage(seed);
  Simulation& sim = stage.sim;
  Random& random = sim.random();
  auto& grid = sim.add<Grid>("grid", {small(random, 1, 13), small(random, 1, 13), torus, shared});
  const Lattice& lattice = grid.lattice();
  std::map<Address, Cell> known;
  const auto taken = [&](Cell cell) {
    return std::ranges::count(known | std::views::values, cell) > 0;
  };
  std::int64_t last = 0;
  for (int round = 0; round < 300; ++round) {
    const Cell cell = lattice.random_cell(random);
    const Address agent{random.integer(1, last + 1)};
    if (random.bernoulli(round < 200 ? 0.7 : 0) && grid.empty_cells() > 0) {
      const Cell home = shared && random.bernoulli(0.3) ? cell : grid.random_empty_cell(random);
      RC_ASSERT(shared || !taken(home));
      const Address newcomer = launch_next(sim, last);
      grid.place(newcomer, known[newcomer] = home);
    } else if (known.contains(agent) && round < 200) {
      const bool room = shared || !taken(cell) || known[agent] == cell;
      RC_ASSERT(grid.move(agent, cell) == room);
      if (room) known[agent] = cell;
    } else if (known.erase(agent) > 0) {
      sim.kill(agent);
      sim.step();
    }
    RC_ASSERT(grid.size() == known.size());
    RC_ASSERT(grid.empty(cell) == !taken(cell));
    if (grid.empty_cells() > 0) RC_ASSERT(!taken(grid.random_empty_cell(random)));

    check_query(grid, known, agent, cell, random);
  }
}

RC_GTEST_PROP(Lattice, ARandomCellNearIsEachOtherCellInReachEquallyOften,
              (std::uint64_t seed, bool torus, bool diagonals)) {
  Random random(seed);
  const Lattice lattice{small(random, 1, 6), small(random, 1, 6), torus};
  const Cell centre = lattice.random_cell(random);
  const Reach reach{small(random, 0, 4), diagonals};
  std::vector<int> visits(lattice.size());
  lattice.for_each_cell(centre, reach, [&](Cell cell) { ++visits[lattice.index(cell)]; });
  const auto others = std::ranges::count(visits, 1) - 1;
  std::vector<int> draws(lattice.size());
  for (int i = 0; i < 400 * std::max<int>(static_cast<int>(others), 1); ++i) {
    ++draws[lattice.index(lattice.random_cell_near(centre, random, reach))];
  }
  for (std::uint32_t index = 0; index < lattice.size(); ++index) {
    const Cell cell = lattice.cell(index);
    const bool near = in_reach(lattice, centre, cell, reach);
    RC_ASSERT(visits[index] == (near ? 1 : 0));
    const bool drawn = near && (cell != centre || others == 0);
    RC_ASSERT(std::abs(draws[index] - (drawn ? 400 : 0)) < (drawn ? 110 : 1));
  }
}

struct Spaces : testing::Test, support::Stage {};

TEST_F(Spaces, AnEmptyCellOfACrowdedGridAndACellMateAreDrawnEvenly) {
  auto& grid = sim.add<Grid>("grid", {.width = 10, .height = 10, .shared = true});
  while (grid.empty_cells() > 4)
    grid.place(sim.launch(Actor{}), grid.random_empty_cell(sim.random()));
  std::map<std::uint32_t, int> cells;
  for (int i = 0; i < 4000; ++i)
    ++cells[grid.lattice().index(grid.random_empty_cell(sim.random()))];
  EXPECT_EQ(cells.size(), 4);
  for (const auto& [cell, count] : cells) EXPECT_NEAR(count, 1000, 120);

  EXPECT_FALSE(grid.random_agent<Tagged>({0, 0}, sim.random()));
  for (int i = 0; i < 20; ++i) grid.place(sim.launch(Tagged{}), {0, 0});
  std::map<Address, int> mates;
  for (int i = 0; i < 20'000; ++i) ++mates[*grid.random_agent<Tagged>({0, 0}, sim.random())];
  EXPECT_EQ(mates.size(), 20);
  for (const auto& [mate, count] : mates) EXPECT_NEAR(count, 1000, 130);
}

TEST_F(Spaces, GridMistakesAreNamed) {
  EXPECT_THAT(error_of([&] { sim.add<Grid>("flat", {5, 0}); }), HasSubstr("not 5 by 0"));
  EXPECT_THAT(error_of([&] { sim.add<Grid>("vast", {100'000, 100'000}); }), HasSubstr("'vast'"));
  auto& grid = sim.add<Grid>("pen", {2, 1});
  EXPECT_THAT(error_of([&] { sim.add<Network>("pen"); }), HasSubstr("a name of its own"));
  const Address a = sim.launch(Actor{});
  const Address b = sim.launch(Actor{});
  EXPECT_THAT(error_of([&] { grid.move(a, {0, 0}); }), HasSubstr("agent 1 is not in 'pen'"));
  EXPECT_THAT(error_of([&] { grid.place(a, {2, 0}); }), HasSubstr("(2, 0) is outside"));
  grid.place(a, {0, 0});
  EXPECT_THAT(error_of([&] { grid.place(b, {0, 0}); }), HasSubstr("agent 1 is there"));
  grid.place(b, {1, 0});
  EXPECT_THAT(error_of<InputError>([&] { std::ignore = grid.random_empty_cell(sim.random()); }),
              HasSubstr("no empty cell"));
  EXPECT_THAT(error_of([&] { grid.for_each_neighbour(a, -1, [](Grid::Neighbour) {}); }),
              HasSubstr("negative"));
  EXPECT_THAT(error_of([&] {
                grid.for_each_neighbour(a, 1,
                                        [&](Grid::Neighbour other) { sim.kill(other.address); });
              }),
              HasSubstr("changed during a query"));
}

RC_GTEST_PROP(Plane, QueriesMatchBruteForce, (std::uint64_t seed, bool torus)) {
  support::Stage stage(seed);
  Simulation& sim = stage.sim;
  Random& random = sim.random();
  // On whole numbers, agents lie on edges, on each other and at exactly the radius.
  const bool whole = random.bernoulli(0.5);
  const auto number = [&](double low, double high) {
    const double value = random.uniform(low, high);
    return whole ? std::round(value) : value;
  };
  const Vec2 size{number(1, 30), number(1, 30)};
  auto& plane = sim.add<Plane>("plane", {size.x, size.y, torus, random.bernoulli(0.3) ? 0.7 : 0});
  std::map<Address, Vec2> known;
  std::int64_t last = 0;
  for (int round = 0; round < 400; ++round) {
    const Vec2 point{number(-2, size.x + 2), number(-2, size.y + 2)};
    Address agent{random.integer(1, last + 1)};
    if (round < 200 && (!known.contains(agent) || random.bernoulli(0.7))) {
      agent = launch_next(sim, last);
    }
    if (round < 200) {
      plane.place(agent, plane.wrap(point));
      known[agent] = plane.wrap(point);
    } else if (!known.empty()) {
      sim.kill(known.extract(known.begin()).key());
      sim.step();
    }

    const double radius = number(0, random.bernoulli(0.5) ? 4 : 40);
    const bool around_agent = known.contains(agent);
    const Vec2 centre = around_agent ? known[agent] : torus ? plane.wrap(point) : point;
    Ids expected;
    for (const auto& [other, at] : known) {
      const Vec2 way = at - centre;
      const Vec2 least =
          torus ? Vec2{std::remainder(way.x, size.x), std::remainder(way.y, size.y)} : way;
      if (other != agent && least.length() <= radius) expected.insert(other.id);
    }
    Ids found;
    const auto note = [&](Plane::Neighbour other) {
      const bool right = other.offset == plane.offset(centre, known[other.address]) &&
                         other.squared_distance == other.offset.squared_length();
      found.insert(right ? other.address.id : -1);
    };
    around_agent ? plane.for_each_neighbour(agent, radius, note)
                 : plane.for_each_near(point, radius, note);
    RC_ASSERT(found == expected);
  }
}

TEST_F(Spaces, PointsComeRoundOrStopAtTheEdge) {
  auto& torus = sim.add<Plane>("torus", {10, 4, true});
  auto& box = sim.add<Plane>("box", {10, 4});
  EXPECT_EQ(torus.wrap({-1, 9}), (Vec2{9, 1}));
  EXPECT_EQ(torus.wrap({-1e-30, 4}), (Vec2{0, 0}));
  EXPECT_EQ(torus.offset({9, 0}, {1, 3}), (Vec2{2, -1}));
  EXPECT_EQ(box.wrap({-1, 9}), (Vec2{0, 4}));
  EXPECT_EQ(box.offset({9, 0}, {1, 3}), (Vec2{-8, 3}));
  const Address agent = sim.launch(Actor{});
  for (const double bad : {std::nan(""), HUGE_VAL}) {
    EXPECT_THAT(error_of([&] { box.place(agent, {1, bad}); }), HasSubstr("in 'box' is not finite"));
    EXPECT_THAT(error_of([&] { sim.add<Plane>("void", {bad, 1}); }), HasSubstr("needs lengths"));
  }
  EXPECT_FALSE(box.contains(agent));
}

TEST_F(Spaces, ATurtleWalksASquareAndFacesTheShorterWay) {
  auto& world = sim.add<Turtles>("world", {10, 10, true});
  Self turtle = launch();
  world.place(turtle, {9, 1});
  std::vector<Vec2> corners;
  for (int side = 0; side < 4; ++side) {
    world.forward(turtle, 3);
    world.turn(turtle, 90);
    corners.push_back(world.position(turtle));
  }
  EXPECT_THAT(corners, ElementsAre(Vec2{2, 1}, Vec2{2, 4}, Vec2{9, 4}, Vec2{9, 1}));
  EXPECT_EQ(world.heading(turtle), 0);
  world.face(turtle, {1, 9});
  EXPECT_DOUBLE_EQ(world.heading(turtle), 315);
  EXPECT_EQ(world.patch(turtle), (Cell{9, 1}));
  EXPECT_EQ(world.patch_ahead(turtle, 2), (Cell{0, 9}));
  EXPECT_EQ(world.patch_ahead(turtle, 1, 135), (Cell{9, 2}));
}

TEST_F(Spaces, ADeadAgentLeavesEverySpaceAndItsSuccessorInheritsNothing) {
  auto& grid = sim.add<Grid>("grid", {3, 3});
  auto& world = sim.add<Turtles>("world", {3, 3});
  auto& network = sim.add<Network>("network");
  Self mortal = launch();
  const Address other = sim.launch(Actor{});
  grid.place(mortal, {1, 1});
  world.place(mortal, {1, 1});
  world.turn(mortal, 45);
  network.connect(mortal, other);
  mortal.die();
  world.forward(mortal);
  EXPECT_FALSE(grid.move(mortal, {0, 0}));
  EXPECT_EQ(grid.size() + world.size() + network.degree(other), 0);
  EXPECT_TRUE(grid.empty({1, 1}));
  sim.step();
  const Address heir = sim.launch(Actor{});
  EXPECT_FALSE(grid.contains(heir) || network.contains(heir));
  world.place(heir, {0, 0});
  EXPECT_EQ(world.heading(heir), 0);
}

TEST_F(Spaces, ALoneHundredSpreadsAndEvaporates) {
  auto& scent = sim.add<Layer<double>>("scent", {5, 5, true});
  scent[{0, 2}] = 100;
  scent.diffuse(0.5);
  scent.evaporate(0.5);
  for (std::uint32_t index = 0; index < 25; ++index) {
    const Cell cell = scent.lattice().cell(index);
    const bool beside = in_reach(scent.lattice(), cell, {0, 2}, moore());
    EXPECT_EQ(scent[cell], (cell == Cell{0, 2} ? 25 : beside ? 3.125 : 0));
  }
  EXPECT_THAT(error_of([&] { scent.diffuse(1.5); }), HasSubstr("from 0 to 1"));
}

RC_GTEST_PROP(Layer, DiffusionKeepsTheTotal, (std::uint64_t seed, bool torus)) {
  Simulation sim(seed);
  Random& random = sim.random();
  auto& layer = sim.add<Layer<double>>("layer", {small(random, 1, 9), small(random, 1, 9), torus});
  double total = 0;
  for (double& value : layer.values()) total += value = random.uniform();
  layer.diffuse(random.uniform());
  for (const double value : layer.values()) total -= value;
  RC_ASSERT(std::abs(total) < 1e-12);
}

struct Market {
  double price = 1;
  static constexpr auto fields = lockstep::fields(field("price", &Market::price));
};

TEST_F(Spaces, EachPartOfTheEnvironmentIsInTheDigest) {
  auto& grid = sim.add<Grid>("grid", {3, 3});
  auto& world = sim.add<Turtles>("world", {3, 3});
  auto& network = sim.add<Network>("network");
  auto& layer = sim.add<Layer<bool>>("layer", {40, 40});
  auto& market = sim.add<Global<Market>>("market");
  const Address agent = sim.launch(Actor{});
  grid.place(agent, {0, 0});
  world.place(agent, {0, 0});
  network.connect(agent, agent);
  const std::map<std::string, std::function<void()>> changes{
      {"grid", [&] { grid.move(agent, {0, 1}); }},
      {"world", [&] { world.turn(agent, 1e-9); }},
      {"network", [&] { network.connect(agent, agent, 2); }},
      {"layer", [&] { layer[{39, 39}] = true; }},
      {"market", [&] { market->price = std::nextafter(1, 2); }}};
  for (const auto& [name, change] : changes) {
    const detail::Digest before = sim.digest();
    change();
    auto parts = sim.digest().parts;
    std::erase_if(parts,
                  [&](const auto& part) { return std::ranges::count(before.parts, part) > 0; });
    EXPECT_THAT(parts,
                ElementsAre(testing::Field(&detail::Digest::Part::name, "environment:" + name)));
  }
}

TEST_F(Spaces, ProbesReadPositionsAsFields) {
  auto& grid = sim.add<Grid>("grid", {9, 9});
  auto& sky = sim.add<Plane>("sky", {9, 9});
  const Role role = sim.role("g", "r");
  grid.place(launch(role), {2, 0});
  sky.place(launch(role), {0.5, 0});
  grid.place(launch(role), {7, 0});
  const Column xs = FieldProbe(role, "x").values();
  EXPECT_THAT(xs.integers, ElementsAre(2, testing::_, 7));
  EXPECT_TRUE(xs.is_null(1));
  EXPECT_EQ(NumericProbe(role, "x").mean(), 4.5);
  EXPECT_EQ(NumericProbe(role, "sky_x").sum(), 0.5);
}

}  // namespace
