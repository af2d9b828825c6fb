#include <fmt/core.h>

#include <lockstep/styles/spaces/space.hpp>

namespace lockstep::detail {
namespace {

void add_number(double value, Column& out) {
  out.storage == Storage::reals ? out.add(value) : out.add(static_cast<std::int64_t>(value));
}

}  // namespace

bool Space::holds_any(AgentRun run) const {
  return std::ranges::any_of(std::views::iota(run.slot, run.slot + run.count),
                             [&](Slot slot) { return holds(slot); });
}

void Space::read_attribute(std::size_t index, AgentRun run, Column& out, bool nulls) const {
  for (Slot slot = run.slot; slot < run.slot + run.count; ++slot) {
    if (holds(slot)) {
      add_number(attribute(index, slot), out);
    } else if (defaults_to_zero()) {
      add_number(0, out);
    } else if (nulls) {
      out.add_nulls(1);
    }
  }
}

std::vector<Feature::Attribute> Space::columns() const {
  std::vector<Attribute> all{{"agent", ValueType::address, true}};
  all.insert(all.end(), attributes().begin(), attributes().end());
  return all;
}

void Space::read(std::span<Column> out) const {
  for_each_member([&](Address agent, Slot slot) {
    out[0].add(agent);
    for (std::size_t i = 0; i < attributes().size(); ++i)
      add_number(attribute(i, slot), out[i + 1]);
  });
}

void Space::hash(Hasher& hasher) const {
  const auto count = static_cast<std::uint32_t>(attributes().size());
  for_each_member([&](Address agent, Slot slot) {
    std::uint64_t* const words = hasher.extend(count + 1);
    words[0] = word_of(agent);
    for (std::uint32_t i = 0; i < count; ++i) words[i + 1] = word_of(attribute(i, slot));
  });
}

void Space::require_declared(const AgentType& type) const {
  if (std::ranges::count(world().population.types(), &type) > 0) return;
  throw std::logic_error(fmt::format(
      "a query of '{0}' looks for the type {1}, of which the model has no agents. If it is a base "
      "class, name the agents' own type; if they come later, call sim.declare<{1}>()",
      name(), type.name));
}

Slot Space::look_up(Address agent) const {
  return agent > outside ? world().population.find(agent) : no_slot;
}

void Space::refuse_stranger(Address agent) const {
  throw std::logic_error(fmt::format("agent {} is not in '{}'{}", agent.id, name(),
                                     world().alive(agent) ? "" : ": it is not alive"));
}

void Space::refuse_change_in_query() const {
  throw std::logic_error(
      fmt::format("'{}' was changed during a query of it: collect the addresses first, and move or "
                  "kill those agents afterwards",
                  name()));
}

}  // namespace lockstep::detail
