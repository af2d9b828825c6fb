// Counts, nearest neighbours and random choices in each space, against brute force.
#include <rapidcheck/gtest.h>

#include <lockstep/spaces.hpp>
#include <map>
#include <set>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace {

using namespace lockstep;

struct Voter {
  int party = 0;
  static constexpr auto fields = lockstep::fields<&Voter::party>();
};

struct Tree {
  static constexpr auto fields = lockstep::fields();
};

int between(Random& random, int low, int high) {
  return static_cast<int>(random.integer(low, high));
}

// `distance` gives the square of that from the asking agent.
template <class S>
void check_nearest(const Simulation& sim, const S& space, Role voters, Address me, double within,
                   auto distance) {
  std::vector<std::pair<double, Address>> expected;
  for (const Address other : voters.players()) {
    if (other != me && sim.peek<Voter>(other)->party == 1 && std::sqrt(distance(other)) <= within)
      expected.emplace_back(distance(other), other);
  }
  std::ranges::sort(expected);
  const auto is_red = [](const Voter& voter) { return voter.party == 1; };
  const auto three = space.template k_nearest<Voter>(me, 3, within, is_red);
  RC_ASSERT(three.size() == std::min<std::size_t>(3, expected.size()));
  for (std::size_t i = 0; i < three.size(); ++i) RC_ASSERT(three[i].address == expected[i].second);
  const auto one = space.template nearest<Voter>(me, within, is_red);
  RC_ASSERT((one ? one->address : outside) == (three.empty() ? outside : three[0].address));
}

RC_GTEST_PROP(Queries, OnAGridMatchBruteForce,
              (std::uint64_t seed, bool torus, bool shared, bool trees)) {
  Simulation sim(seed);
  Random& random = sim.random();
  auto& grid =
      sim.add<Grid>("grid", {between(random, 1, 12), between(random, 2, 12), torus, shared});
  const auto cells = static_cast<int>(grid.lattice().size());
  const Role voters =
      grid.fill(sim, between(random, 1, cells / 2), [](int i) { return Voter{i % 3}; });
  if (trees) grid.fill(sim, cells / 2, Tree{});

  for (const Address me : voters.players()) {
    const Reach reach(between(random, 0, 3), random.bernoulli(0.8));
    std::set<Address> red;
    int all = 0;
    grid.lattice().for_each_cell(grid.cell_of(me), reach, [&](Cell cell) {
      for (const Address other : voters.players()) {
        if (other == me || grid.cell_of(other) != cell) continue;
        ++all;
        if (sim.peek<Voter>(other)->party == 1) red.insert(other);
      }
    });
    const auto is_red = [](const Voter& voter) { return voter.party == 1; };
    RC_ASSERT(grid.count_neighbours<Voter>(me, reach) == all);
    RC_ASSERT(grid.count_neighbours<Voter>(me, reach, is_red) == std::ssize(red));
    RC_ASSERT(grid.count_neighbours(me, reach, &Voter::party, 1) == std::ssize(red));
    const auto chosen = grid.random_neighbour<Voter>(me, reach, random, is_red);
    RC_ASSERT((chosen ? red.contains(*chosen) : red.empty()));
    check_nearest(sim, grid, voters, me, random.uniform(0, 20), [&](Address other) {
      const auto along = [&](int a, int b, int length) {
        return torus ? std::remainder(a - b, length) : a - b;
      };
      const Cell a = grid.cell_of(me), b = grid.cell_of(other);
      return Vec2{along(a.x, b.x, grid.lattice().width), along(a.y, b.y, grid.lattice().height)}
          .squared_length();
    });
  }
}

RC_GTEST_PROP(Queries, TheNearestOnAPlaneMatchBruteForce, (std::uint64_t seed, bool torus)) {
  Simulation sim(seed);
  Random& random = sim.random();
  auto& plane = sim.add<Plane>("plane", {random.uniform(1, 50), random.uniform(1, 50), torus});
  const Role voters = plane.fill(sim, between(random, 1, 40), [](int i) { return Voter{i % 3}; });
  for (const Address me : voters.players()) {
    check_nearest(sim, plane, voters, me, random.bernoulli(0.5) ? 1e300 : random.uniform(0, 20),
                  [&](Address other) {
                    return plane.offset(plane.position(me), plane.position(other)).squared_length();
                  });
  }
}

// A query with a huge radius reads whole buckets, and so shows the order that a small one must
// keep.
TEST(Queries, ATownInACornerGivesItsNeighboursInTheUsualOrder) {
  for (const bool torus : {false, true}) {
    Simulation sim(1);
    Random& random = sim.random();
    auto& map = sim.add<Plane>("map", {1e5, 1e5, torus});
    const auto in_town = [&] {
      return Vec2{random.uniform(torus ? -5 : 0, 25), random.uniform(0, 25)};
    };
    const Role voters = sim.role<Voter>();
    for (int i = 0; i < 900; ++i) map.place(sim.launch(Voter{}, voters), in_town());

    for (int round = 0; round < 300; ++round) {
      map.place(random.pick(voters.players()), in_town());
      sim.kill(random.pick(voters.players()));
      map.place(sim.launch(Voter{}, voters), in_town());
      const Address me = random.pick(voters.players());
      const double radius = random.uniform(0, 4);
      std::vector<Address> found;
      std::vector<Address> expected;
      map.for_each_neighbour(me, radius, [&](auto other) { found.push_back(other.address); });
      map.for_each_neighbour(me, 3000, [&](auto other) {
        if (other.offset.length() <= radius) expected.push_back(other.address);
      });
      ASSERT_EQ(found, expected) << round;
    }
  }
}

TEST(Queries, ACrowdedCellGivesTheAgentThatItsListWould) {
  Simulation sim(1);
  Random& random = sim.random();
  auto& grid = sim.add<Grid>("grid", {.width = 2, .height = 1, .shared = true});
  const Role voters = grid.fill(sim, 100, Voter{});
  const Role everyone = grid.fill(sim, 100, Tree{}).group().members();
  for (std::uint64_t round = 0; round < 2000; ++round) {
    // One cell fills and empties by turns.
    grid.move(random.pick(everyone.players()), {round / 500 % 2 == 0 ? 0 : 1, 0});
    if (round % 7 == 0) {
      sim.kill(random.pick(voters.players()));
      grid.fill(sim, 1, Voter{});
    }
    std::vector<Address> listed;
    grid.for_each_near<Voter>({0, 0}, 0,
                              [&](const Voter&, auto other) { listed.push_back(other.address); });
    Random one(round);
    Random same(round);
    ASSERT_EQ(grid.random_agent<Voter>({0, 0}, one).value_or(outside),
              listed.empty() ? outside : same.pick(listed));
  }
}

TEST(Queries, AHubsEdgesMatchASortedMap) {
  Simulation sim(1);
  Random& random = sim.random();
  auto& net = sim.add<Network>("net");
  const Address hub = sim.launch(Tree{});
  const Role leaves = net.fill(sim, 2000, Voter{});
  std::map<Address, double> expected;
  for (int round = 0; round < 6000; ++round) {
    const Address leaf = leaves.player(random.below(leaves.size()));
    if (random.bernoulli(0.7)) {
      ASSERT_EQ(net.connect(hub, leaf, round), expected.insert_or_assign(leaf, round).second);
      ASSERT_EQ(net.weight(hub, leaf), round);
    } else {
      random.bernoulli(0.2) ? void(sim.kill(leaf)) : void(net.disconnect(leaf, hub));
      expected.erase(leaf);
      ASSERT_FALSE(net.connected(hub, leaf));
    }
    ASSERT_EQ(net.degree(hub), expected.size());
    if (round % 500 != 499) continue;
    ASSERT_TRUE(std::ranges::equal(net.neighbours(hub), expected, [](auto link, const auto& entry) {
      return link.address == entry.first && link.weight == entry.second;
    }));
  }
}

TEST(Queries, HopsReachOutRingByRing) {
  Simulation sim;
  auto& net = sim.add<Network>("net");
  net.populate(sim, Graph::lattice({5, 5}), Voter{});
  net.connect(Address{13}, Address{13});
  std::vector<std::int64_t> found;
  net.for_each_neighbour(Address{13}, 2, [&](auto other) { found.push_back(other.address.id); });
  EXPECT_THAT(found, ElementsAre(8, 12, 14, 18, 3, 7, 9, 11, 15, 17, 19, 23));
  EXPECT_EQ(net.count_neighbours(Address{13}, 0), 0);
  EXPECT_EQ(net.count_neighbours(Address{13}, 1), 4);
  EXPECT_EQ(net.count_neighbours(Address{1}, 99, &Voter::party, 0), 24);
}

TEST(Queries, StepsAndTiesAreEvenAmongTheCellsWithRoom) {
  support::Stage stage;
  auto& grid = stage.sim.add<Grid>("grid", {3, 3});
  Self self = stage.launch();
  grid.place(stage.launch(), {0, 0});
  std::array<int, 9> steps{};
  std::array<int, 9> bests{};
  for (int i = 0; i < 7000; ++i) {
    grid.place(self, {1, 1});
    ++bests.at(grid.lattice().index(
        grid.best_cell(self, 1, self.random, [](Cell cell) { return -cell.y; })));
    ++steps.at(grid.lattice().index(grid.random_step(self)));
  }
  const auto near = [](int count) {
    return testing::AllOf(testing::Gt(count * 0.88), testing::Lt(count * 1.12));
  };
  const auto seventh = near(1000);
  EXPECT_THAT(steps,
              ElementsAre(0, seventh, seventh, seventh, 0, seventh, seventh, seventh, seventh));
  EXPECT_THAT(bests, ElementsAre(0, near(3500), near(3500), 0, 0, 0, 0, 0, 0));
}

TEST(Queries, RandomStepsOnAPlaneSpreadAsTheorySays) {
  Simulation sim(1);
  auto& plane = sim.add<Plane>("plane", {1000, 1000});
  const Role voters = sim.role<Voter>();
  for (int i = 0; i < 4000; ++i) plane.place(sim.launch(Voter{}, voters), {500, 500});
  sim.activate<Voter>(voters, [&](Voter&, Self& self) { plane.random_step(self, 2); });
  sim.run(25);
  for (const char* axis : {"x", "y"})
    EXPECT_NEAR(NumericProbe(voters, axis).sd(), std::sqrt(25 * 4 / 2), 0.3);
}

}  // namespace
