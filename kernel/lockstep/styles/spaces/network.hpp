// Agents as the nodes of a graph. Each keeps its links in order of id.
#pragma once

#include <lockstep/styles/spaces/graph.hpp>
#include <lockstep/styles/spaces/links.hpp>
#include <lockstep/styles/spaces/neighbour_queries.hpp>
#include <optional>

namespace lockstep {

class Network final : public detail::Space,
                      public detail::NeighbourQueries<Network, int, detail::Link> {
 public:
  struct Options {
    bool directed = false;
  };

  using Neighbour = detail::Link;
  using Neighbours = detail::LinkRange;

  Network(Origin origin, Options options);

  /// Makes an agent a node. Connecting it does too.
  void add(detail::MovedAgent agent);

  /// Adds an edge, or changes its weight. Says whether it is new; there are none to the dead.
  bool connect(detail::MovedAgent from, detail::MovedAgent to, double weight = 1);

  /// Says whether there was such an edge.
  bool disconnect(detail::MovedAgent from, detail::MovedAgent to);

  /// These take effect after the pass.
  void connect(detail::Deferring auto& self, Address to, double weight = 1) const {
    detail::defer(self, *this,
                  [=](Network& network, auto& me) { network.connect(me, to, weight); });
  }
  void disconnect(detail::Deferring auto& self, Address to) const {
    detail::defer(self, *this, [=](Network& network, auto& me) { network.disconnect(me, to); });
  }

  /// Adds a graph's edges, with `agents[i]` as its node i.
  void connect(const Graph& graph, std::span<const Address> agents);

  /// Launches a copy of the prototype for each node, under the node's name, and connects them.
  template <detail::Agent T>
  std::vector<Address> populate(std::same_as<Simulation> auto& sim, const Graph& graph,
                                const T& prototype, detail::IsRole auto... roles) {
    std::vector<Address> agents(graph.nodes);
    for (std::size_t node = 0; node < agents.size(); ++node) {
      agents[node] = sim.launch(graph.names.empty() ? "" : graph.names[node], prototype, roles...);
    }
    connect(graph, agents);
    return agents;
  }

  [[nodiscard]] std::size_t edges() const { return edges_; }

  /// Where the agent's edges lead, and where those to it come from.
  [[nodiscard]] Neighbours neighbours(detail::AgentRef agent) const {
    return {outgoing_, slot_of(agent)};
  }
  [[nodiscard]] Neighbours incoming(detail::AgentRef agent) const {
    return {directed_ ? incoming_ : outgoing_, slot_of(agent)};
  }
  [[nodiscard]] std::size_t degree(detail::AgentRef agent) const { return node(agent).size(); }
  /// Empty if there is no such edge.
  [[nodiscard]] std::optional<double> weight(detail::AgentRef from, Address to) const {
    return node(from).weight(to);
  }
  [[nodiscard]] bool connected(detail::AgentRef from, Address to) const {
    return weight(from, to).has_value();
  }

  using NeighbourQueries::random_neighbour;
  [[nodiscard]] std::optional<Address> random_neighbour(detail::AgentRef agent,
                                                        Random& random) const {
    const std::span<const Neighbour> all = node(agent).all();
    return all.empty() ? std::nullopt : std::optional(random.pick(all).address);
  }

  /// Calls `visit(agent)` or `visit(agent, neighbour)` for each neighbour that is a T, or
  /// `visit(neighbour)` for all if no type is given.
  template <class T = detail::AnyAgent>
  void for_each_neighbour(detail::AgentRef agent, auto&& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    for (const Neighbour link : node(agent).all()) finder.show(slot_of(link.address), link, visit);
  }

  /// The same for the others within so many hops: the nearer first, and then by id. Each `weight`
  /// is that of the last edge of a shortest path.
  template <class T = detail::AnyAgent>
  void for_each_neighbour(detail::AgentRef agent, int hops, auto&& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    std::vector<Neighbour> further;
    if (hops != 1) further = within(agent, hops);
    for (const Neighbour link : hops == 1 ? node(agent).all() : further) {
      if (link.address != agent.address) finder.show(slot_of(link.address), link, visit);
    }
  }

  /// A child becomes a node without edges.
  void place_child(detail::Slot parent, Address child, detail::Slot /*slot*/,
                   Random& /*random*/) override {
    if (holds(parent)) add(child);
  }
  [[nodiscard]] bool defaults_to_zero() const override { return true; }
  void set_attribute(std::size_t index, Address agent, double value) override;

  /// The table has the edges. An undirected one is there once, from the lower id.
  [[nodiscard]] std::vector<Attribute> columns() const override;
  void read(std::span<Column> out) const override;
  void hash(Hasher& hasher) const override;

 private:
  using Links = std::vector<detail::Links>;  // By slot.

  [[nodiscard]] const detail::Links& node(detail::AgentRef agent) const {
    const detail::Slot slot = slot_of(agent);
    return slot < outgoing_.size() ? outgoing_[slot] : no_links_;
  }
  [[nodiscard]] std::vector<Neighbour> within(detail::AgentRef agent, int hops) const;
  void place_at_random(detail::AgentRef agent, Random& /*random*/) override { add(agent.address); }
  Links& backwards() { return directed_ ? incoming_ : outgoing_; }
  [[nodiscard]] double attribute(std::size_t index, detail::Slot slot) const override;
  void evict(detail::Slot slot) override;

  bool directed_;
  Links outgoing_;
  Links incoming_;  // Only if it is directed.
  detail::Links no_links_;
  std::size_t edges_ = 0;

  // Most networks stay as they were set up, and are hashed once.
  mutable std::optional<std::uint64_t> hashed_version_;
  mutable std::uint64_t hash_ = 0;
};

}  // namespace lockstep
