#include <fmt/core.h>

#include <cmath>
#include <lockstep/spaces/network.hpp>

namespace lockstep {
namespace {

using Neighbour = Network::Neighbour;

auto place_of(auto& links, Address other) {
  return std::ranges::lower_bound(links, other, {}, &Neighbour::address);
}

bool insert(std::vector<Neighbour>& links, Neighbour link) {
  const auto place = place_of(links, link.address);
  const bool is_new = place == links.end() || place->address != link.address;
  *(is_new ? links.emplace(place) : place) = link;
  return is_new;
}

bool erase(std::vector<Neighbour>& links, Address other) {
  const auto place = place_of(links, other);
  if (place == links.end() || place->address != other) return false;
  links.erase(place);
  return true;
}

}  // namespace

Network::Network(Origin origin, Options options)
    : Space(std::move(origin), {{"degree", ValueType::integer}}), directed_(options.directed) {}

void Network::add(Whom agent) {
  const Slot slot = slot_of(agent);
  if (slot == no_slot || holds(slot)) return;
  touch();
  admit(agent.address, slot, outgoing_);
  if (directed_) incoming_.resize(outgoing_.size());
}

bool Network::connect(Whom from, Whom to, double weight) {
  if (!std::isfinite(weight)) {
    throw std::invalid_argument(fmt::format("the weight {} in '{}' is not finite", weight, name()));
  }
  from.slot = slot_of(from);
  to.slot = slot_of(to);
  if (from.slot == no_slot || to.slot == no_slot) return false;
  touch();
  add(from);
  add(to);
  const bool is_new = insert(outgoing_[from.slot], {to.address, weight});
  insert(backwards()[to.slot], {from.address, weight});
  edges_ += is_new ? 1 : 0;
  return is_new;
}

bool Network::disconnect(Whom from, Whom to) {
  if (!connected(from, to.address)) return false;
  touch();
  erase(outgoing_[slot_of(from)], to.address);
  erase(backwards()[slot_of(to)], from.address);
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

std::optional<double> Network::weight(Who from, Address to) const {
  const std::span<const Neighbour> links = neighbours(from);
  const auto place = place_of(links, to);
  return place != links.end() && place->address == to ? std::optional(place->weight) : std::nullopt;
}

void Network::evict(Slot slot) {
  const Address agent = address_of(slot);
  const auto cut = [&](Links& own, Links& others) {
    for (const Neighbour link : std::exchange(own[slot], {})) {
      erase(others[slot_of(link.address)], agent);
      --edges_;
    }
  };
  cut(outgoing_, backwards());
  if (directed_) cut(incoming_, outgoing_);
}

double Network::attribute(std::size_t /*index*/, Slot slot) const {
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
  for_each_member([&](Address agent, Slot slot) {
    for (const Neighbour link : outgoing_[slot]) {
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
    for_each_member([&](Address agent, Slot slot) {
      own.add(agent.id, outgoing_[slot].size());
      for (const Neighbour link : outgoing_[slot]) own.add(link.address.id, word_of(link.weight));
    });
    hash_ = own.digest();
  }
  hasher.add(hash_);
}

}  // namespace lockstep
