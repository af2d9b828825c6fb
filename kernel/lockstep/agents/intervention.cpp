// The simulation's part in interventions.
#include <fmt/core.h>

#include <lockstep/spaces/space.hpp>
#include <lockstep/watching/probe.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

enum class Mode : std::uint8_t { check, apply };

void set_field(const Simulation& sim, const Intervention& change, Mode mode) {
  if (change.agent <= outside || !sim.alive(change.agent))
    throw InputError("there is no such agent");
  const Json json = in_context("the value must be JSON, with text in double quotes",
                               [&] { return parse_json(change.value); });
  const Input value(json, "value");
  const Slot slot = sim.population().find(change.agent);
  const Chunk& chunk = sim.population().chunk(slot);
  const auto field = std::ranges::find(chunk.type.fields, change.field, &FieldInfo::name);
  if (field != chunk.type.fields.end()) {
    if (field->write == nullptr) throw InputError("it is a getter or a constant");
    return field->write(mode == Mode::apply ? chunk.agent(slot) : nullptr, value);
  }
  const SpaceField* place = sim.environment().field(change.field);
  if (place == nullptr) throw InputError(fmt::format("a {} has no such field", chunk.type.name));
  const double number =
      place->type == ValueType::real ? read_value<double>(value) : read_value<int>(value);
  if (mode == Mode::apply) place->space->set_attribute(place->index, change.agent, number);
}

void carry_out(const Simulation& sim, const Intervention& change, Mode mode) {
  try {
    set_field(sim, change, mode);
  } catch (...) {
    throw InputError(fmt::format("cannot set '{}' of agent {}: {}", change.field, change.agent.id,
                                 current_cause()));
  }
}

}  // namespace

void Simulation::intervene(Intervention intervention) {
  if (intervention.tick < (stage_ == Stage::set_up ? 0 : now() + 1)) {
    throw InputError(fmt::format("tick {} has passed", intervention.tick));
  }
  require_field(*this, intervention.field, false);
  if (intervention.tick == 0 || intervention.agent <= last_agent_)
    carry_out(*this, intervention, Mode::check);
  interventions_.emplace(intervention.tick, std::move(intervention));
}

void Simulation::apply_interventions() {
  while (next_intervention() == now()) {
    const Intervention change = interventions_.extract(interventions_.begin()).mapped();
    carry_out(*this, change, Mode::apply);
    // The value is not hashed here: the field shows it, however it was spelled.
    journal_.interventions.add(change.tick, change.agent.id, hash_text(change.field));
  }
}

}  // namespace lockstep
