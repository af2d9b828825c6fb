// Networks against a matrix, generators against theory, and edge lists as people save them.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <lockstep/spaces.hpp>
#include <map>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace {

using namespace lockstep;
using support::Actor;

RC_GTEST_PROP(Network, NeighboursMatchAMatrix, (std::uint64_t seed, bool directed)) {
  support::Stage stage(seed);
  Simulation& sim = stage.sim;
  Random& random = sim.random();
  auto& network = sim.add<Network>("network", {directed});
  sim.launch<Actor>(12);
  std::map<std::pair<Address, Address>, double> matrix;
  for (int round = 0; round < 150; ++round) {
    const Address a{random.integer(1, 12)};
    const Address b{random.integer(1, 12)};
    const bool known = matrix.contains({a, b});
    if (random.bernoulli(0.03)) {
      sim.kill(a);
      std::erase_if(matrix, [&](const auto& entry) {
        return entry.first.first == a || entry.first.second == a;
      });
    } else if (random.bernoulli(0.3)) {
      RC_ASSERT(network.disconnect(a, b) == known);
      matrix.erase({a, b});
      if (!directed) matrix.erase({b, a});
    } else if (sim.alive(a) && sim.alive(b)) {
      RC_ASSERT(network.connect(a, b, matrix[{a, b}] = round) == !known);
      if (!directed) matrix[{b, a}] = round;
    } else {
      RC_ASSERT(!network.connect(a, b));
    }

    using Links = std::vector<std::pair<std::int64_t, double>>;
    Links out;
    Links in;
    std::size_t edges = 0;
    for (const auto& [ends, weight] : matrix) {
      if (ends.first == a) out.emplace_back(ends.second.id, weight);
      if (ends.second == a) in.emplace_back(ends.first.id, weight);
      edges += directed || ends.first <= ends.second ? 1 : 0;
    }
    Links found_out;
    Links found_in;
    network.for_each_neighbour<Actor>(a, [&](const Actor&, Network::Neighbour link) {
      found_out.emplace_back(link.address.id, link.weight);
    });
    for (const auto link : network.incoming(a)) found_in.emplace_back(link.address.id, link.weight);
    RC_ASSERT(found_out == out);
    RC_ASSERT(found_in == in);
    RC_ASSERT(network.edges() == edges);
    RC_ASSERT(network.table()[0].size() == edges);
  }
}

struct Graphs : testing::Test, support::Stage {
  Network* network = nullptr;
  std::vector<Address> nodes;

  // Says how many distinct edges there are.
  std::size_t build(const Graph& graph, bool directed = false) {
    network =
        &sim.add<Network>(std::to_string(sim.world().environment.features().size()), {directed});
    nodes = network->populate(sim, graph, Actor{});
    return network->edges();
  }

  [[nodiscard]] double share_with_degree(std::size_t degree) const {
    const auto has_it = [&](Address node) { return network->degree(node) == degree; };
    return static_cast<double>(std::ranges::count_if(nodes, has_it)) /
           static_cast<double>(nodes.size());
  }

  [[nodiscard]] double clustering() const {
    double closed = 0;
    double pairs = 0;
    for (const Address node : nodes) {
      for (const auto a : network->neighbours(node)) {
        for (const auto b : network->neighbours(node)) {
          pairs += a.address != b.address ? 1 : 0;
          closed += network->connected(a.address, b.address) ? 1 : 0;
        }
      }
    }
    return closed / pairs;
  }
};

TEST_F(Graphs, LatticesHaveTheirEdges) {
  EXPECT_EQ(build(Graph::lattice({4, 3})), 17);
  EXPECT_EQ(build(Graph::lattice({4, 3}), true), 34);
  EXPECT_EQ(build(Graph::lattice({4, 3, true}, moore())), 48);
  EXPECT_EQ(share_with_degree(8), 1);
}

TEST_F(Graphs, ARandomGraphHasPoissonDegrees) {
  const Graph graph = Graph::random(10'000, 3e-4, sim.random());
  EXPECT_EQ(build(graph), graph.edges.size());
  EXPECT_NEAR(share_with_degree(0), std::exp(-3), 0.01);
  EXPECT_NEAR(share_with_degree(3), 4.5 * std::exp(-3), 0.02);
  EXPECT_EQ(build(Graph::random(9, 1, sim.random())), 36);
  EXPECT_EQ(build(Graph::random(9, 1, sim.random(), true), true), 72);
  EXPECT_EQ(build(Graph::random(9, 0, sim.random())), 0);
  EXPECT_EQ(build(Graph::random(9, 1e-300, sim.random())), 0);
}

TEST_F(Graphs, ASmallWorldKeepsItsEdgesAndLosesClusteringAsTheCubeOfTheRest) {
  EXPECT_EQ(build(Graph::small_world(2000, 6, 0, sim.random())), 6000);
  EXPECT_DOUBLE_EQ(clustering(), 0.6);
  EXPECT_EQ(build(Graph::small_world(2000, 6, 0.2, sim.random())), 6000);
  EXPECT_NEAR(clustering(), 0.6 * 0.8 * 0.8 * 0.8, 0.03);
  EXPECT_EQ(build(Graph::small_world(5, 4, 1, sim.random())), 10);
  EXPECT_THAT(error_of([&] { Graph::small_world(9, 3, 0, sim.random()); }), HasSubstr("even"));
}

TEST_F(Graphs, AScaleFreeGraphHasItsPowerLaw) {
  EXPECT_EQ(build(Graph::scale_free(10'000, 2, sim.random())), 2 * 9998);
  for (const double k : {2, 3, 6}) {
    EXPECT_NEAR(share_with_degree(static_cast<std::size_t>(k)), 12 / (k * (k + 1) * (k + 2)),
                0.015);
  }
  EXPECT_THAT(error_of([&] { Graph::random(1'000'000, 0.5, sim.random()); }), HasSubstr("up to"));
}

TEST_F(Graphs, AnEdgeListReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "10 2 0.5\n2 7 1\n3\n",
           "\xef\xbb\xbfSource,Target,Weight\r\n10,2,0.5\r\n2,7,1\r\n3,,\r\n,,\r\n",
           "# from SNAP\n\n 3\n10\t2\t5e-1\n2\t7\t1",
           "\"from\";\"to\";\"w\"\r\"10\"; \"2\"; 0.5\r2;7;1\r3\r",
           "% padded\n10   2  0.5\n2 7 1.0\n3\n",
       }) {
    const Graph graph = Graph::parse(text);
    EXPECT_THAT(graph.names, ElementsAre("2", "3", "7", "10")) << text;
    EXPECT_THAT(graph.edges, ElementsAre(Graph::Edge{3, 0, 0.5}, Graph::Edge{0, 2, 1})) << text;
  }
  EXPECT_EQ(Graph::parse("1 2 {}").edges.size(), 1);
  build(Graph::parse("New York,\"Wien, \"\"AT\"\"\"\nOslo,New York\nNew York,Oslo\n"));
  EXPECT_EQ(network->edges(), 2);
  EXPECT_EQ(sim.world().population.name(nodes[1]), "Wien, \"AT\"");
}

TEST_F(Graphs, ABadEdgeListIsRefusedWithItsLineAndCause) {
  using namespace std::string_literals;
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"1 2\r\n\r\n1 3 heavy", "line 3: the weight 'heavy'"},
           {"1;2;0,5", "line 1: the weight '0,5'"},
           {"1 2 nan", "not a finite number"},
           {"1,2,0,5", "line 1: it has 4 values"},
           {"1,2\n2 3", "line 2: its values are separated differently"},
           {"a,b,1\nb,c,", "line 2: either every edge has a weight"},
           {"Ties,2020\nsource,target\na,b", "line 2: a header must come first"},
           {"target,source\na,b", "the source must come before"},
           {",2", "line 1: a node has no name"},
           {"a,\"b\nc,d", "a quote is not closed"},
           {"u,v\n1,2", "'u' and 'v' look like a header"},
           {"# nothing", "no nodes"},
           {"\xff\xfe"s + "1\0 \0"s, "UTF-16"},
           {"a b 1\nb a 2", "between 'a' and 'b' has two weights"}}) {
    EXPECT_THAT(error_of<InputError>([&, &list = text] { build(Graph::parse(list)); }),
                HasSubstr(message));
  }
  EXPECT_THAT(error_of<InputError>([&] { Graph::load(sim, "/no/such.txt"); }),
              HasSubstr("/no/such.txt: No such file"));
}

}  // namespace
