// The simulation's part in interventions.
#include <fmt/core.h>

#include <lockstep/spaces/space.hpp>
#include <lockstep/watching/probe.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

void set_field(const Simulation& sim, Address agent, const std::string& name, const Input& value) {
  if (agent <= outside || !sim.alive(agent)) throw InputError("there is no such agent");
  const Slot slot = sim.population().find(agent);
  const Chunk& chunk = sim.population().chunk(slot);
  const auto field = std::ranges::find(chunk.type.fields, name, &FieldInfo::name);
  if (field != chunk.type.fields.end()) {
    if (field->write == nullptr) throw InputError("it is a getter or a constant");
    return field->write(chunk.agent(slot), value);
  }
  const SpaceField* place = sim.environment().field(name);
  if (place == nullptr || !place->space->holds(slot)) {
    throw InputError(fmt::format("a {} has no such field", chunk.type.name));
  }
  place->space->set_attribute(
      place->index, agent,
      place->type == ValueType::real ? read_value<double>(value) : read_value<int>(value));
}

}  // namespace

void Simulation::intervene(Intervention intervention) {
  if (intervention.tick < (stage_ == Stage::set_up ? 0 : now() + 1)) {
    throw InputError(fmt::format("tick {} has passed", intervention.tick));
  }
  require_field(*this, intervention.field, false);
  interventions_.emplace(intervention.tick, std::move(intervention));
}

void Simulation::apply_interventions() {
  while (next_intervention() == now()) {
    const auto [tick, agent, field, text] = interventions_.extract(interventions_.begin()).mapped();
    const Json value = parse_json(text);
    try {
      set_field(*this, agent, field, {value, "value"});
    } catch (...) {
      throw InputError(
          fmt::format("cannot set '{}' of agent {}: {}", field, agent.id, current_cause()));
    }
    // The value is not hashed here: the field shows it, however it was spelled.
    journal_.interventions.add(tick, agent.id, hash_text(field));
  }
}

}  // namespace lockstep
