#include <fmt/core.h>

#include <cmath>
#include <lockstep/styles/spaces/network.hpp>
#include <unordered_set>

namespace lockstep {

Network::Network(Origin origin, Options options)
    : detail::Space(std::move(origin), {{"degree", ValueType::integer}}),
      directed_(options.directed) {}

void Network::add(detail::MovedAgent agent) {
  const detail::Slot slot = slot_of(agent);
  if (slot == detail::no_slot || holds(slot)) return;
  touch();
  admit(agent.address, slot, outgoing_);
  if (directed_) incoming_.resize(outgoing_.size());
}

bool Network::connect(detail::MovedAgent from, detail::MovedAgent to, double weight) {
  if (!std::isfinite(weight)) {
    throw std::invalid_argument(fmt::format("the weight {} in '{}' is not finite", weight, name()));
  }
  from.slot = slot_of(from);
  to.slot = slot_of(to);
  if (from.slot == detail::no_slot || to.slot == detail::no_slot) return false;
  touch();
  add(from);
  add(to);
  const bool is_new = outgoing_[from.slot].insert({to.address, weight});
  backwards()[to.slot].insert({from.address, weight});
  edges_ += is_new ? 1 : 0;
  return is_new;
}

bool Network::disconnect(detail::MovedAgent from, detail::MovedAgent to) {
  if (!connected(from, to.address)) return false;
  touch();
  outgoing_[slot_of(from)].erase(to.address);
  backwards()[slot_of(to)].erase(from.address);
  --edges_;
  return true;
}

void Network::connect(const Graph& graph, std::span<const Address> agents) {
  if (std::ssize(agents) != graph.nodes) {
    throw InputError(fmt::format("the graph for '{}' has {} nodes, but there are {} agents", name(),
                                 graph.nodes, agents.size()));
  }
  std::vector<Graph::Edge> edges;
  for (Graph::Edge edge : graph.edges) {
    if (std::min(edge.from, edge.to) < 0 || std::max(edge.from, edge.to) >= graph.nodes) {
      throw InputError(fmt::format("the edge from {} to {} is not among the graph's {} nodes",
                                   edge.from, edge.to, graph.nodes));
    }
    if (!directed_ && edge.from > edge.to) std::swap(edge.from, edge.to);
    edges.push_back(edge);
    if (directed_ && graph.mutual) edges.push_back({edge.to, edge.from, edge.weight});
  }
  std::ranges::sort(edges);  // So that each link goes at the end of its list.
  const auto clash = std::ranges::adjacent_find(edges, [](Graph::Edge a, Graph::Edge b) {
    return a.from == b.from && a.to == b.to && a.weight != b.weight;
  });
  if (clash != edges.end()) {
    const auto label = [&](int node) {
      return graph.names.empty() ? std::to_string(node) : graph.names[node];
    };
    throw InputError(fmt::format("the edge between '{}' and '{}' has two weights, {} and {}",
                                 label(clash->from), label(clash->to), clash->weight,
                                 clash[1].weight));
  }
  for (const Address agent : agents) add(agent);
  for (const Graph::Edge edge : edges) connect(agents[edge.from], agents[edge.to], edge.weight);
}

std::vector<Network::Neighbour> Network::within(detail::AgentRef agent, int hops) const {
  if (hops < 0) throw std::invalid_argument("a number of hops cannot be negative");
  std::vector<Neighbour> found{{agent.address}};
  std::unordered_set<std::int64_t> seen{agent.address.id};
  for (std::size_t next = 0; hops > 0 && next < found.size(); --hops) {
    const auto ring = std::ssize(found);
    for (; std::cmp_less(next, ring); ++next) {
      for (const Neighbour link : node(found[next].address).all()) {
        if (seen.insert(link.address.id).second) found.push_back(link);
      }
    }
    std::ranges::sort(found.begin() + ring, found.end(), {}, &Neighbour::address);
  }
  return found;
}

void Network::evict(detail::Slot slot) {
  const Address agent = address_of(slot);
  const auto cut = [&](Links& own, Links& others) {
    for (const Neighbour link : own[slot].take_all()) {
      others[slot_of(link.address)].erase(agent);
      --edges_;
    }
  };
  cut(outgoing_, backwards());
  if (directed_) cut(incoming_, outgoing_);
}

double Network::attribute(std::size_t /*index*/, detail::Slot slot) const {
  return static_cast<double>(outgoing_[slot].size());
}

void Network::set_attribute(std::size_t /*index*/, Address /*agent*/, double /*value*/) {
  throw InputError("a degree follows from the edges, and cannot be set");
}

std::vector<Feature::Attribute> Network::columns() const {
  return {{"source", ValueType::address, true},
          {"target", ValueType::address, true},
          {"weight", ValueType::real}};
}

void Network::read(std::span<Column> out) const {
  for_each_member([&](Address agent, detail::Slot slot) {
    for (const Neighbour link : outgoing_[slot].all()) {
      if (!directed_ && link.address < agent) continue;
      out[0].add(agent);
      out[1].add(link.address);
      out[2].add(link.weight);
    }
  });
}

void Network::hash(Hasher& hasher) const {
  if (std::exchange(hashed_version_, version()) != version()) {
    Hasher own;
    for_each_member([&](Address agent, detail::Slot slot) {
      own.add(agent.id, outgoing_[slot].size());
      for (const Neighbour link : outgoing_[slot].all())
        own.add(link.address.id, detail::word_of(link.weight));
    });
    hash_ = own.digest();
  }
  hasher.add(hash_);
}

}  // namespace lockstep
