// The simulation's part in births and deaths.
#include <fmt/core.h>

#include <lockstep/agents/describe.hpp>
#include <lockstep/procedures/runtime.hpp>
#include <lockstep/tasks/workshop.hpp>
#include <lockstep/watching/watcher.hpp>

namespace lockstep {

void Simulation::prepare_launch(std::int64_t count, const AgentType& type) {
  if (count < 0) {
    throw std::invalid_argument(fmt::format("cannot launch {} agents ({})", count, type.name));
  }
  if (count > Population::most_agents) {
    throw InputError(fmt::format("cannot launch {} agents ({}): the limit is {}", count, type.name,
                                 Population::most_agents));
  }
  population_.declare(type);
}

Simulation::Newborn Simulation::settle(std::size_t type_index, std::string_view name) {
  const AgentType& type = *population_.types()[type_index];
  const Address address{type.watcher ? -std::ssize(watchers_) - 1 : ++last_agent_.id};
  const Newborn newborn{address, population_.settle(type_index, address, name)};
  if (type.watcher) watchers_.push_back(newborn);
  if (address > outside) {
    journal_.births.add(now(), address.id, type.key, name.empty() ? 0 : hash_text(name));
    journal_.population_listeners.tell(&PopulationListener::on_birth, address);
  }
  return newborn;
}

// Returns the window in which it hears of events.
Schedule Simulation::enlist(Watcher& watcher, Address address) {
  watcher.sim_ = this;
  watcher.address_ = address;
  return watcher.window_;
}

void Simulation::come_alive(Newborn agent, std::initializer_list<Role> roles) {
  Chunk& chunk = population_.chunk(agent.slot);
  for (const Role role : roles) {
    if (agent.address < outside) {
      Organisation::set_watching(agent.address, role, true);
      continue;
    }
    if (chunk.life(agent.slot) == Life::dead) break;  // A gatekeeper has killed it.
    if (organisation_.enrol(agent.address, agent.slot, role, {}) == Outcome::access_denied) {
      throw std::runtime_error(
          fmt::format("the gatekeeper of '{}' denies the role '{}' to agent {}, which was launched "
                      "into it; request the role in the agent's activate hook to handle a refusal",
                      role.group().name(), role.name(), agent.address.id));
    }
  }
  if (chunk.type.activate != nullptr) call_hook(chunk.type.activate, agent.address, agent.slot);
}

Outcome Simulation::kill(Address agent) {
  const Slot slot = population_.find(agent);
  return agent < outside || slot == no_slot ? Outcome::dead_address : kill(agent, slot);
}

Outcome Simulation::kill(Address agent, Slot slot) {
  require_sole_access();
  if (agent == outside) return Outcome::access_denied;
  Chunk& chunk = population_.chunk(slot);
  if (chunk.life(slot) != Life::alive) return Outcome::dead_address;
  chunk.life(slot) = Life::ending;

  if (chunk.type.end != nullptr) call_hook(chunk.type.end, agent, slot);
  chunk.life(slot) = Life::dead;
  organisation_.leave_all(agent, slot);
  environment_.dismiss(slot);
  post_.discard_mail(slot);
  if (workshop_ != nullptr) workshop_->dismiss(slot);
  journal_.deaths.add(now(), agent.id);
  journal_.population_listeners.tell(&PopulationListener::on_death, agent);
  population_.remove(agent);
  if (runtime_) runtime_->dismiss(agent);
  return Outcome::ok;
}

void Simulation::call_hook(void (*hook)(void*, Self&), Address agent, Slot slot) {
  if (hook == nullptr) return;
  const Chunk& chunk = population_.chunk(slot);
  Self self = self_of(agent, slot);
  const detail::Acting acting(actor_trace_, agent);
  try {
    hook(chunk.agent(slot), self);
  } catch (...) {
    blame(agent, chunk.type.name);
  }
}

void Simulation::refuse_as_absent(Address agent, const AgentType& type) const {
  throw std::logic_error(fmt::format("agent {} is not {}", agent.id,
                                     alive(agent) ? fmt::format("a {}", type.name) : "alive"));
}

Self Simulation::from_outside() {
  require_sole_access();
  return self_of(outside, outside_slot);
}
Random& Simulation::random() { return from_outside().random; }

}  // namespace lockstep
