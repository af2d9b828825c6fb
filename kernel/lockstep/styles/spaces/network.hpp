// Agents as the nodes of a graph. Each keeps its links in order of id.
#pragma once

#include <boost/iterator/iterator_adaptor.hpp>
#include <lockstep/styles/spaces/graph.hpp>
#include <lockstep/styles/spaces/space.hpp>
#include <optional>

namespace lockstep {

class Network final : public detail::Space {
 public:
  struct Options {
    bool directed = false;
  };

  struct Neighbour {
    Address address;
    double weight = 1;
  };

  class Neighbours;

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
  [[nodiscard]] Neighbours neighbours(detail::AgentRef agent) const;
  [[nodiscard]] Neighbours incoming(detail::AgentRef agent) const;
  [[nodiscard]] std::size_t degree(detail::AgentRef agent) const { return links(agent).size(); }
  /// Empty if there is no such edge.
  [[nodiscard]] std::optional<double> weight(detail::AgentRef from, Address to) const;
  [[nodiscard]] bool connected(detail::AgentRef from, Address to) const {
    return weight(from, to).has_value();
  }

  [[nodiscard]] std::optional<Address> random_neighbour(detail::AgentRef agent,
                                                        Random& random) const {
    const std::span<const Neighbour> all = links(agent);
    return all.empty() ? std::nullopt : std::optional(random.pick(all).address);
  }

  /// Calls `visit(agent)` or `visit(agent, neighbour)` for each neighbour that is a T, or
  /// `visit(neighbour)` for all if no type is given.
  template <class T = detail::AnyAgent>
  void for_each_neighbour(detail::AgentRef agent, auto&& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    for (const Neighbour link : links(agent)) finder.show(slot_of(link.address), link, visit);
  }

  [[nodiscard]] bool defaults_to_zero() const override { return true; }
  void set_attribute(std::size_t index, Address agent, double value) override;

  /// The table has the edges. An undirected one is there once, from the lower id.
  [[nodiscard]] std::vector<Attribute> columns() const override;
  void read(std::span<Column> out) const override;
  void hash(Hasher& hasher) const override;

 private:
  struct Node {
    std::vector<Neighbour> links;
    std::uint64_t changes = 0;  // Links added or removed, in the life of its slot.

    bool insert(Neighbour link);
    void erase(Address other);
  };
  using Links = std::vector<Node>;  // By slot.

  [[nodiscard]] std::span<const Neighbour> links(detail::AgentRef agent) const {
    const detail::Slot slot = slot_of(agent);
    return slot < outgoing_.size() ? outgoing_[slot].links : std::span<const Neighbour>();
  }
  Links& backwards() { return directed_ ? incoming_ : outgoing_; }
  [[nodiscard]] double attribute(std::size_t index, detail::Slot slot) const override;
  void evict(detail::Slot slot) override;

  bool directed_;
  Links outgoing_;
  Links incoming_;  // Only if it is directed.
  std::size_t edges_ = 0;

  // Most networks stay as they were set up, and are hashed once.
  mutable std::optional<std::uint64_t> hashed_version_;
  mutable std::uint64_t hash_ = 0;
};

/// Acts as a span of an agent's links. It is an error to read it once a link has come or gone.
class Network::Neighbours : public std::ranges::view_interface<Neighbours> {
  struct Source {
    const Links* all = nullptr;
    detail::Slot slot = 0;
    std::uint64_t changes = 0;

    void require_unchanged() const {
      if (all != nullptr && (*all)[slot].changes != changes) [[unlikely]]
        refuse();
    }
    [[noreturn]] static void refuse();
  };

 public:
  class Iterator : public boost::iterator_adaptor<Iterator, const Neighbour*> {
   public:
    Iterator() = default;
    Iterator(const Neighbour* link, Source source) : iterator_adaptor(link), source_(source) {}

    const Neighbour& operator[](std::ptrdiff_t index) const { return *(*this + index); }

   private:
    friend class boost::iterator_core_access;

    [[nodiscard]] const Neighbour& dereference() const {
      source_.require_unchanged();
      return *base();
    }

    Source source_;
  };

  Neighbours() = default;
  Neighbours(const Links& all, detail::Slot slot) {
    if (slot >= all.size()) return;
    links_ = all[slot].links;
    source_ = {&all, slot, all[slot].changes};
  }

  [[nodiscard]] Iterator begin() const { return {links_.data(), source_}; }
  [[nodiscard]] Iterator end() const { return {links_.data() + links_.size(), source_}; }
  [[nodiscard]] std::size_t size() const { return links_.size(); }
  operator std::span<const Neighbour>() const {
    source_.require_unchanged();
    return links_;
  }

 private:
  std::span<const Neighbour> links_;
  Source source_;
};

inline Network::Neighbours Network::neighbours(detail::AgentRef agent) const {
  return {outgoing_, slot_of(agent)};
}

inline Network::Neighbours Network::incoming(detail::AgentRef agent) const {
  return {directed_ ? incoming_ : outgoing_, slot_of(agent)};
}

}  // namespace lockstep

template <>
inline constexpr bool std::ranges::enable_borrowed_range<lockstep::Network::Neighbours> = true;
