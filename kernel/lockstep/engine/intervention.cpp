#include <fmt/core.h>

#include <lockstep/engine/intervention.hpp>
#include <lockstep/values/input/params.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

enum class Mode : std::uint8_t { check, apply };

void set_field(World& world, const Intervention& change, Mode mode) {
  if (change.agent <= outside || !world.alive(change.agent))
    throw InputError("there is no such agent");
  const Json json = in_context("the value must be JSON, with text in double quotes",
                               [&] { return parse_json(change.value); });
  const Input value(json, "value");
  const Slot slot = world.population.find(change.agent);
  Chunk& chunk = world.population.chunk(slot);
  const auto field = std::ranges::find(chunk.type.fields, change.field, &FieldInfo::name);
  if (field != chunk.type.fields.end()) {
    if (field->write == nullptr)
      throw InputError("it is a getter or a constant, or a part of an optional");
    return field->write(mode == Mode::apply ? chunk.agent(slot) : nullptr, value);
  }
  const SpaceField* place = world.environment.field(change.field);
  if (place == nullptr) throw InputError(fmt::format("a {} has no such field", chunk.type.name));
  const double number =
      place->type == ValueType::real ? read_value<double>(value) : read_value<int>(value);
  if (mode == Mode::apply)
    world.environment.edit(*place->space).set_attribute(place->index, change.agent, number);
}

void carry_out(World& world, const Intervention& change, Mode mode) {
  try {
    set_field(world, change, mode);
  } catch (...) {
    throw InputError(fmt::format("cannot set '{}' of agent {}: {}", change.field, change.agent.id,
                                 current_cause()));
  }
}

}  // namespace

void Interventions::add(Intervention intervention) {
  if (intervention.tick < (world_.is_set_up ? world_.now() + 1 : 0)) {
    throw InputError(fmt::format("tick {} has passed", intervention.tick));
  }
  world_.require_field(intervention.field, false);
  if (intervention.tick == 0 || world_.was_born(intervention.agent))
    carry_out(world_, intervention, Mode::check);
  planned_.emplace(intervention.tick, std::move(intervention));
}

void Interventions::apply_next() {
  const Intervention change = planned_.extract(planned_.begin()).mapped();
  carry_out(world_, change, Mode::apply);
  // The value is not hashed here: the field shows it, however it was spelled.
  applied_.add(change.tick, change.agent.id, hash_text(change.field));
}

}  // namespace lockstep::detail
