#include <fmt/core.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/watching/probe.hpp>
#include <set>

namespace lockstep {

void require_field(const Population& population, std::string_view name, bool numeric) {
  std::set<std::string> declared;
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

ValueType FieldProbe::type() const {
  require_field(population(), field_, as_reals_);
  if (as_reals_) return ValueType::real;
  const FieldInfo* first = nullptr;
  const Snapshot players = runs();
  for (const AgentRun run : *players) {
    const FieldInfo* field = field_of(population().chunk(run.slot).type_index);
    if (first == nullptr) first = field;
    if (field != nullptr && storage_of(field->type) != storage_of(first->type)) refuse(run);
  }
  for (std::size_t type_index = 0; first == nullptr; ++type_index) first = field_of(type_index);
  return first->type;
}

void FieldProbe::refuse(AgentRun run) const {
  const Chunk& chunk = population().chunk(run.slot);
  throw InputError(fmt::format("{}.{} is of type {}, unlike the other values of '{}' in role '{}'",
                               chunk.type.name, field_, name_of(field_of(chunk.type_index)->type),
                               field_, role().name()));
}

void FieldProbe::read(AgentRun run, Column& out) const {
  const Chunk& chunk = population().chunk(run.slot);
  const FieldInfo* field = field_of(chunk.type_index);
  if (field == nullptr) {
    out.add_nulls(run.count);
  } else if (as_reals_ ? field->read_as_reals != nullptr : storage_of(field->type) == out.storage) {
    (as_reals_ ? field->read_as_reals : field->read)(chunk.agent(run.slot), run, out);
  } else {
    refuse(run);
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
  for (const AgentRun run : *players) {
    if (field_of(population().chunk(run.slot).type_index) != nullptr) read(run, out);
  }
}

}  // namespace lockstep
