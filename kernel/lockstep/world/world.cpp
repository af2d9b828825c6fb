#include <fmt/core.h>

#include <algorithm>
#include <lockstep/world/world.hpp>
#include <set>

namespace lockstep::detail {

void World::hash_events(Digest& digest) const {
  digest.add("event:", "births", births_);
  digest.add("event:", "deaths", deaths_);
  parts.ask_all(&Part::hash_events, digest);
}

World::Newborn World::add_agent(std::size_t type_index, std::string_view name) {
  const AgentType& type = *population.types()[type_index];
  const Address address{type.watcher ? -std::ssize(watchers_) - 1 : ++last_agent_.id};
  const Newborn newborn{address, population.settle(type_index, address, name)};
  if (type.watcher) watchers_.push_back(newborn);
  if (address > outside) {
    births_.add(now(), address.id, type.key, name.empty() ? 0 : hash_text(name));
    listeners_.tell(&PopulationListener::on_birth, address);
  }
  return newborn;
}

void World::abort_birth(Newborn agent) {
  Chunk& chunk = population.chunk(agent.slot);
  if (agent.address < outside) {
    journal.unsubscribe(agent.address);
    chunk.state(agent.slot).life = Life::dead;
    chunk.has_dead = true;
  } else if (chunk.life(agent.slot) == Life::alive) {
    remove(agent.address, agent.slot);
  }
}

void World::take_roles(Newborn agent, std::span<const Role> roles) {
  for (const Role role : roles) {
    if (agent.address < outside) {
      Organisation::set_watching(agent.address, role, true);
      continue;
    }
    // A gatekeeper may have killed it.
    if (population.life_at(agent.slot) == Life::dead) break;
    organisation.require_enrolment(agent.address, agent.slot, role);
  }
}

Outcome World::kill(Address agent) {
  return kill(agent, agent < outside ? no_slot : population.find(agent));
}

Outcome World::kill(Address agent, Slot slot) {
  if (agent == outside) return Outcome::access_denied;
  if (slot == no_slot) return Outcome::dead_address;
  Chunk& chunk = population.chunk(slot);
  if (chunk.life(slot) != Life::alive) return Outcome::dead_address;
  if (chunk.type.end != nullptr) {
    chunk.state(slot).life = Life::ending;
    try {
      call_hook(chunk.type.end, agent, slot);
    } catch (...) {
      remove(agent, slot);
      throw;
    }
  }
  remove(agent, slot);
  return Outcome::ok;
}

void World::remove(Address agent, Slot slot) {
  population.chunk(slot).state(slot).life = Life::dead;
  parts.on_dying(agent, slot);
  deaths_.add(now(), agent.id);
  listeners_.tell(&PopulationListener::on_death, agent);
  population.remove(agent);
  parts.on_death(agent);
}

void World::end_watchers() {
  for (const auto [address, slot] : watchers_) {
    const Chunk& chunk = population.chunk(slot);
    if (chunk.type.end != nullptr && chunk.life(slot) == Life::alive)
      call_hook(chunk.type.end, address, slot);
  }
}

void World::call_hook(AgentCall hook, Address agent, Slot slot) {
  act_as(agent, slot, [&](const RunningAgent& self) {
    const auto call = [&] { hook(population.chunk(slot).agent(slot), self); };
    agent < outside ? journal.gate.closed(Gate::Closure::for_watcher, call) : call();
  });
}

void World::refuse_if_changing(const AgentType& type) const {
  if (std::ranges::count(changed_in_place, &type) == 0) return;
  throw std::logic_error(fmt::format(
      "this parallel pass changes each {0} in place, so they cannot look at each other; "
      "let the method be const, and return the next {0}",
      type.name));
}

void World::require_field(std::string_view name, bool numeric) const {
  std::set<std::string> declared;
  for (const SpaceField& field : environment.fields()) {
    if (field.name == name) return;
    declared.insert(field.name);
  }
  for (const AgentType* type : population.types()) {
    for (const FieldInfo& field : type->fields) {
      if (field.name == name && (!numeric || field.read_as_reals != nullptr)) return;
      declared.emplace(field.name);
    }
  }
  if (declared.contains(std::string(name))) {
    throw InputError(fmt::format("the field '{}' is not a number", name));
  }
  throw InputError(unknown_name("field", name, {declared.begin(), declared.end()}) +
                   "\nIf its type is first launched after set-up, call sim.declare<Type>() there.");
}

void World::expect_field(std::string_view name, bool numeric) const {
  is_set_up ? require_field(name, numeric) : void(expected_fields_.emplace_back(name, numeric));
}

void World::check_fields() const {
  for (const auto& [name, numeric] : expected_fields_) require_field(name, numeric);
}

}  // namespace lockstep::detail
