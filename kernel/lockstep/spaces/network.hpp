// Agents as the nodes of a graph. Each keeps its links in order of id.
#pragma once

#include <lockstep/spaces/graph.hpp>
#include <lockstep/spaces/space.hpp>
#include <optional>

namespace lockstep {

class Network final : public Space {
 public:
  struct Options {
    bool directed = false;
  };

  struct Neighbour {
    Address address;
    double weight = 1;
  };

  Network(Origin origin, Options options);

  /// Makes an agent a node. Connecting it does too.
  void add(Whom agent);

  /// Adds an edge, or changes its weight. Says whether it is new; there are none to the dead.
  bool connect(Whom from, Whom to, double weight = 1);

  /// Says whether there was such an edge.
  bool disconnect(Whom from, Whom to);

  /// These take effect after the pass.
  void connect(ParallelSelf& self, Address to, double weight = 1) const {
    self.later([network = const_cast<Network*>(this), to, weight](Self& from) {
      network->connect(from, to, weight);
    });
  }
  void disconnect(ParallelSelf& self, Address to) const {
    self.later(
        [network = const_cast<Network*>(this), to](Self& from) { network->disconnect(from, to); });
  }

  /// Adds a graph's edges, with `agents[i]` as its node i.
  void connect(const Graph& graph, std::span<const Address> agents);

  /// Launches a copy of the prototype for each node, under the node's name, and connects them.
  template <Agent T>
  std::vector<Address> populate(Simulation& sim, const Graph& graph, const T& prototype,
                                IsRole auto... roles) {
    std::vector<Address> agents(graph.nodes);
    for (std::size_t node = 0; node < agents.size(); ++node) {
      agents[node] = sim.launch(graph.names.empty() ? "" : graph.names[node], prototype, roles...);
    }
    connect(graph, agents);
    return agents;
  }

  [[nodiscard]] std::size_t edges() const { return edges_; }

  /// Where the agent's edges lead, and where those to it come from. Valid until the next change.
  [[nodiscard]] std::span<const Neighbour> neighbours(Who agent) const {
    return links(outgoing_, agent);
  }
  [[nodiscard]] std::span<const Neighbour> incoming(Who agent) const {
    return links(directed_ ? incoming_ : outgoing_, agent);
  }

  [[nodiscard]] std::size_t degree(Who agent) const { return neighbours(agent).size(); }

  /// Empty if there is no such edge.
  [[nodiscard]] std::optional<double> weight(Who from, Address to) const;
  [[nodiscard]] bool connected(Who from, Address to) const { return weight(from, to).has_value(); }

  [[nodiscard]] std::optional<Address> random_neighbour(Who agent, Random& random) const {
    const std::span<const Neighbour> all = neighbours(agent);
    return all.empty() ? std::nullopt : std::optional(random.pick(all).address);
  }

  /// Calls `visit(agent)` or `visit(agent, neighbour)` for each neighbour that is a T, or
  /// `visit(neighbour)` for all if no type is given.
  template <class T = AnyAgent>
  void for_each_neighbour(Who agent, auto&& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    for (const Neighbour link : neighbours(agent)) finder.show(slot_of(link.address), link, visit);
  }

  void set_attribute(std::size_t index, Address agent, double value) override;

  /// The table has the edges. An undirected one is there once, from the lower id.
  [[nodiscard]] std::vector<Attribute> columns() const override;
  void read(std::span<Column> out) const override;
  void hash(Hasher& hasher) const override;

 private:
  using Links = std::vector<std::vector<Neighbour>>;  // By slot.

  [[nodiscard]] std::span<const Neighbour> links(const Links& all, Who agent) const {
    const Slot slot = slot_of(agent);
    return slot < all.size() ? all[slot] : std::span<const Neighbour>();
  }

  Links& backwards() { return directed_ ? incoming_ : outgoing_; }
  [[nodiscard]] double attribute(std::size_t index, Slot slot) const override;
  void evict(Slot slot) override;

  bool directed_;
  Links outgoing_;
  Links incoming_;  // Only if it is directed.
  std::size_t edges_ = 0;

  // Most networks stay as they were set up, and are hashed once.
  mutable std::optional<std::uint64_t> hashed_version_;
  mutable std::uint64_t hash_ = 0;
};

}  // namespace lockstep
