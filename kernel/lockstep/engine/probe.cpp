#include <fmt/core.h>

#include <cmath>
#include <lockstep/engine/probe.hpp>
#include <set>

namespace lockstep {

std::size_t Probe::size() const {
  std::size_t count = 0;
  const detail::Snapshot players = runs();
  for (const detail::AgentRun run : *players) count += run.count;
  return count;
}

FieldProbe::FieldProbe(Role role, std::string field, bool frozen, bool as_reals)
    : Probe(role, frozen), field_(std::move(field)), as_reals_(as_reals) {
  world().expect_field(field_, as_reals);
}

const detail::FieldInfo* FieldProbe::field_of(std::size_t type_index) const {
  while (by_type_.size() <= type_index) {
    const auto& fields = population().types()[by_type_.size()]->fields;
    const auto found = std::ranges::find(fields, field_, &detail::FieldInfo::name);
    by_type_.push_back(found == fields.end() ? nullptr : &*found);
  }
  return by_type_[type_index];
}

// Empty if none of these agents has the field.
std::optional<ValueType> FieldProbe::type_in(detail::AgentRun run) const {
  if (const detail::FieldInfo* field = field_of(population().chunk(run.slot).type_index))
    return field->type;
  const detail::SpaceField* field = world().environment.field(field_);
  return field != nullptr && field->has_values(run) ? std::optional(field->type) : std::nullopt;
}

ValueType FieldProbe::type() const {
  world().require_field(field_, as_reals_);
  if (as_reals_) return ValueType::real;
  std::optional<ValueType> first;
  const detail::Snapshot players = runs();
  for (const detail::AgentRun run : *players) {
    const std::optional<ValueType> type = type_in(run);
    if (!first) first = type;
    if (type && detail::storage_of(*type) != detail::storage_of(*first)) refuse(run);
  }
  for (std::size_t index = 0; !first && index < population().types().size(); ++index) {
    if (const detail::FieldInfo* field = field_of(index)) first = field->type;
  }
  return first ? *first : world().environment.field(field_)->type;
}

std::vector<std::string> FieldProbe::choices() const {
  std::vector<std::string> all;
  const detail::Snapshot players = runs();
  std::set<const detail::FieldInfo*> seen{nullptr};
  for (const detail::AgentRun run : *players) {
    const detail::FieldInfo* field = field_of(population().chunk(run.slot).type_index);
    if (seen.insert(field).second)
      all.insert(all.end(), field->choices.begin(), field->choices.end());
  }
  return all;
}

void FieldProbe::refuse(detail::AgentRun run) const {
  throw InputError(fmt::format("{}.{} is of type {}, unlike the other values of '{}' in role '{}'",
                               population().chunk(run.slot).type.name, field_,
                               name_of(*type_in(run)), field_, role().name()));
}

void FieldProbe::read(detail::AgentRun run, Column& out, bool nulls) const {
  const detail::Chunk& chunk = population().chunk(run.slot);
  if (const detail::FieldInfo* field = field_of(chunk.type_index)) {
    if (as_reals_ ? field->read_as_reals == nullptr
                  : detail::storage_of(field->type) != out.storage)
      refuse(run);
    return (as_reals_ ? field->read_as_reals : field->read)(chunk.agent(run.slot), run, out);
  }
  const detail::SpaceField* field = world().environment.field(field_);
  if (field != nullptr && field->has_values(run)) {
    if (!as_reals_ && detail::storage_of(field->type) != out.storage) refuse(run);
    field->space->read_attribute(field->index, run, out, nulls);
  } else if (nulls) {
    out.add_nulls(run.count);
  }
}

Column FieldProbe::values() const {
  Column column{detail::storage_of(type())};
  const detail::Snapshot players = runs();
  for (const detail::AgentRun run : *players) read(run, column);
  return column;
}

std::vector<double> NumericProbe::numbers() const {
  Column column{detail::Storage::reals};
  read_numbers(column);
  return std::move(column.reals);
}

Summary NumericProbe::summary() const {
  std::vector<double> values = numbers();
  return detail::summarise(values);
}

double NumericProbe::quantile(double probability) const {
  if (std::isnan(probability) || probability < 0 || probability > 1) {
    throw std::invalid_argument(
        fmt::format("a quantile needs a probability from 0 to 1, not {}", probability));
  }
  std::vector<double> values = numbers();
  detail::remove_nans(values);
  return detail::quantile(values, probability);
}

double NumericProbe::gini() const {
  std::vector<double> values = numbers();
  detail::remove_nans(values);
  if (std::ranges::any_of(values, [](double value) { return value < 0; })) {
    throw std::domain_error(
        fmt::format("'{}' has no Gini coefficient, as a value is below 0", field()));
  }
  return detail::gini(values);
}

void NumericProbe::read_numbers(Column& out) const {
  out.clear();
  out.reals.reserve(role().size());
  const detail::Snapshot players = runs();
  for (const detail::AgentRun run : *players) read(run, out, false);
  out.remove_nulls();
}

}  // namespace lockstep
