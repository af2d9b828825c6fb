// The generators of graphs.
#include <fmt/core.h>

#include <cmath>
#include <lockstep/core/errors.hpp>
#include <lockstep/styles/spaces/graph.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <set>

namespace lockstep {
namespace {

Graph with_room(int nodes, double edges) {
  if (nodes < 0 || edges > Graph::most_edges) {
    throw InputError(fmt::format("a graph can have up to {} edges, not {:.0f} among {} nodes",
                                 Graph::most_edges, edges, nodes));
  }
  Graph graph{.nodes = nodes, .mutual = true};
  graph.edges.reserve(static_cast<std::size_t>(edges));
  return graph;
}

void require_probability(double value) {
  if (value >= 0 && value <= 1) return;
  throw InputError(fmt::format("a probability must be from 0 to 1, not {}", value));
}

}  // namespace

Graph Graph::lattice(Lattice cells, Reach reach) {
  const auto nodes = static_cast<int>(cells.checked("a lattice").size());
  double in_reach = -1;
  cells.for_each_cell({cells.width / 2, cells.height / 2}, reach, [&](Cell) { ++in_reach; });
  Graph graph = with_room(nodes, nodes * in_reach / 2);
  for (int from = 0; from < nodes; ++from) {
    cells.for_each_cell(cells.cell(from), reach, [&](Cell cell) {
      const auto to = static_cast<int>(cells.index(cell));
      if (to > from) graph.edges.push_back({from, to});
    });
  }
  return graph;
}

// Skips from one edge to the next, so the time does not grow with the pairs (Batagelj and Brandes).
Graph Graph::random(int nodes, double probability, Random& random, bool directed) {
  require_probability(probability);
  const double pairs = nodes * (nodes - 1.0) / (directed ? 1 : 2);
  Graph graph = with_room(nodes, pairs * probability);
  graph.mutual = !directed;
  if (probability == 0) return graph;
  const double rate = -maths::log1p(-probability);
  const auto gap = [&] {
    return static_cast<std::int64_t>(std::min(random.exponential(rate), pairs));
  };
  std::int64_t to = gap();
  for (int from = 0; from < nodes; ++from) {
    const int candidates = directed ? nodes - 1 : from;
    for (; to < candidates; to += 1 + gap()) {
      graph.edges.push_back({from, static_cast<int>(to < from ? to : to + 1)});
    }
    to -= candidates;
  }
  return graph;
}

Graph Graph::small_world(int nodes, int degree, double rewiring, Random& random) {
  require_probability(rewiring);
  if (degree < 0 || degree % 2 != 0 || degree >= nodes) {
    throw InputError(fmt::format("a small world needs an even degree below its {} nodes, not {}",
                                 nodes, degree));
  }
  Graph graph = with_room(nodes, 0.5 * nodes * degree);
  std::vector<std::set<int>> linked(nodes);
  const auto link = [&](Edge edge) {
    linked[edge.from].insert(edge.to);
    linked[edge.to].insert(edge.from);
  };
  for (std::int64_t step = 1; step <= degree / 2; ++step) {
    for (int from = 0; from < nodes; ++from) {
      link(graph.edges.emplace_back(Edge{from, static_cast<int>((from + step) % nodes)}));
    }
  }
  for (Edge& edge : graph.edges) {
    std::set<int>& known = linked[edge.from];
    if (!random.bernoulli(rewiring) || std::ssize(known) == nodes - 1) continue;
    const int old = edge.to;
    while (edge.to == edge.from || known.contains(edge.to)) {
      edge.to = static_cast<int>(random.below(nodes));
    }
    known.erase(old);
    linked[old].erase(edge.from);
    link(edge);
  }
  return graph;
}

Graph Graph::scale_free(int nodes, int links, Random& random) {
  if (links < 1 || links >= nodes) {
    throw InputError(fmt::format("a scale-free graph of {} nodes needs from 1 to {} links, not {}",
                                 nodes, nodes - 1, links));
  }
  Graph graph = with_room(nodes, 1.0 * links * (nodes - links));
  for (int leaf = 1; leaf <= links; ++leaf) graph.edges.push_back({leaf, 0});
  std::vector<int> last_chosen_by(nodes);
  for (int from = links + 1; from < nodes; ++from) {
    const std::size_t earlier = graph.edges.size();
    while (graph.edges.size() < earlier + links) {
      // A random end of a random edge is a node in proportion to its degree.
      const std::uint64_t end = random.below(2 * earlier);
      const int to = end % 2 == 0 ? graph.edges[end / 2].from : graph.edges[end / 2].to;
      if (std::exchange(last_chosen_by[to], from) != from) graph.edges.push_back({from, to});
    }
  }
  return graph;
}

}  // namespace lockstep
