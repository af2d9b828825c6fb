#include <fmt/core.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/spaces/space.hpp>
#include <lockstep/watching/probe.hpp>
#include <set>

namespace lockstep {

void require_field(const Simulation& sim, std::string_view name, bool numeric) {
  std::set<std::string> declared;
  for (const SpaceField& field : sim.environment().fields()) {
    if (field.name == name) return;
    declared.insert(field.name);
  }
  for (const AgentType* type : sim.population().types()) {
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

std::size_t Probe::size() const {
  std::size_t count = 0;
  const Snapshot players = runs();
  for (const AgentRun run : *players) count += run.count;
  return count;
}

FieldProbe::FieldProbe(Role role, std::string field, bool frozen, bool as_reals)
    : Probe(role, frozen), field_(std::move(field)), as_reals_(as_reals) {
  sim().expect_field(field_, as_reals);
}

const FieldInfo* FieldProbe::field_of(std::size_t type_index) const {
  while (by_type_.size() <= type_index) {
    const auto& fields = population().types()[by_type_.size()]->fields;
    const auto found = std::ranges::find(fields, field_, &FieldInfo::name);
    by_type_.push_back(found == fields.end() ? nullptr : &*found);
  }
  return by_type_[type_index];
}

// Empty if none of these agents has the field.
std::optional<ValueType> FieldProbe::type_in(AgentRun run) const {
  if (const FieldInfo* field = field_of(population().chunk(run.slot).type_index))
    return field->type;
  const SpaceField* field = sim().environment().field(field_);
  return field != nullptr && field->applies_to(run) ? std::optional(field->type) : std::nullopt;
}

ValueType FieldProbe::type() const {
  require_field(sim(), field_, as_reals_);
  if (as_reals_) return ValueType::real;
  std::optional<ValueType> first;
  const Snapshot players = runs();
  for (const AgentRun run : *players) {
    const std::optional<ValueType> type = type_in(run);
    if (!first) first = type;
    if (type && storage_of(*type) != storage_of(*first)) refuse(run);
  }
  for (std::size_t index = 0; !first && index < population().types().size(); ++index) {
    if (const FieldInfo* field = field_of(index)) first = field->type;
  }
  return first ? *first : sim().environment().field(field_)->type;
}

std::vector<std::string> FieldProbe::choices() const {
  std::vector<std::string> all;
  const Snapshot players = runs();
  std::set<const FieldInfo*> seen{nullptr};
  for (const AgentRun run : *players) {
    const FieldInfo* field = field_of(population().chunk(run.slot).type_index);
    if (seen.insert(field).second)
      all.insert(all.end(), field->choices.begin(), field->choices.end());
  }
  return all;
}

void FieldProbe::refuse(AgentRun run) const {
  throw InputError(fmt::format("{}.{} is of type {}, unlike the other values of '{}' in role '{}'",
                               population().chunk(run.slot).type.name, field_,
                               name_of(*type_in(run)), field_, role().name()));
}

void FieldProbe::read(AgentRun run, Column& out, bool nulls) const {
  const Chunk& chunk = population().chunk(run.slot);
  if (const FieldInfo* field = field_of(chunk.type_index)) {
    if (as_reals_ ? field->read_as_reals == nullptr : storage_of(field->type) != out.storage)
      refuse(run);
    return (as_reals_ ? field->read_as_reals : field->read)(chunk.agent(run.slot), run, out);
  }
  const SpaceField* field = sim().environment().field(field_);
  if (field != nullptr && field->applies_to(run)) {
    if (!as_reals_ && storage_of(field->type) != out.storage) refuse(run);
    field->space->read_attribute(field->index, run, out, nulls);
  } else if (nulls) {
    out.add_nulls(run.count);
  }
}

Column FieldProbe::values() const {
  Column column{storage_of(type())};
  const Snapshot players = runs();
  for (const AgentRun run : *players) read(run, column);
  return column;
}

Summary NumericProbe::summary() const {
  Column numbers{Storage::reals};
  read_numbers(numbers);
  return summarise(numbers.reals);
}

void NumericProbe::read_numbers(Column& out) const {
  out.clear();
  out.reals.reserve(role().size());
  const Snapshot players = runs();
  for (const AgentRun run : *players) read(run, out, false);
}

}  // namespace lockstep
