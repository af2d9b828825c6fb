// The plan of a network: nodes numbered from 0, and edges between them.
#pragma once

#include <cstdint>
#include <lockstep/core/errors.hpp>
#include <lockstep/styles/spaces/lattice.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

class Simulation;

struct Graph {
  struct Edge {
    int from = 0;
    int to = 0;
    double weight = 1;

    auto operator<=>(const Edge&) const = default;
  };

  static constexpr std::int64_t most_edges = 500'000'000;

  int nodes = 0;
  std::vector<Edge> edges{};
  std::vector<std::string> names{};  ///< Of the nodes, if they have any.
  bool mutual = false;               ///< Whether each edge goes both ways in a directed network.

  /// A node for each cell, row by row, linked to those in its reach.
  static Graph lattice(Lattice cells, Reach reach = von_neumann());

  /// Each pair is linked with this probability (Erdős and Rényi); each ordered pair if `directed`.
  static Graph random(int nodes, double probability, Random& random, bool directed = false);

  /// A ring in which each node has `degree` neighbours, an even number. Each edge then gets a new
  /// far end with the probability `rewiring` (Watts and Strogatz).
  static Graph small_world(int nodes, int degree, double rewiring, Random& random);

  /// From a star, each new node links to `links` others, chosen in proportion to their degrees
  /// (Barabási and Albert).
  static Graph scale_free(int nodes, int links, Random& random);

  /// Reads lines of "from to", "from to weight" or a lone node. An InputError names the line.
  static Graph parse(std::string_view edge_list);

  /// The same, from a file that is then stored with the run.
  static Graph load(std::same_as<Simulation> auto& sim, const std::string& path) {
    const std::string& text = sim.read_file(path);
    return detail::in_context(path, [&] { return parse(text); });
  }
};

}  // namespace lockstep
