#include <fmt/core.h>

#include <lockstep/environment/environment.hpp>
#include <lockstep/spaces/space.hpp>

namespace lockstep {

bool SpaceField::applies_to(AgentRun run) const {
  return std::ranges::any_of(std::views::iota(run.slot, run.slot + run.count),
                             [&](Slot slot) { return space->holds(slot); });
}

void Environment::add(std::unique_ptr<Feature> feature) {
  const std::string& name = feature->name();
  if (name.empty() || std::ranges::count(features_, name, &Feature::name) > 0) {
    throw std::invalid_argument(
        fmt::format("each part of the environment needs a name of its own, and '{}' is not", name));
  }
  auto* space = dynamic_cast<Space*>(features_.emplace_back(std::move(feature)).get());
  if (space == nullptr) return;
  spaces_.push_back(space);
  const auto& attributes = space->attributes();
  const bool taken = std::ranges::any_of(
      attributes, [&](const auto& attribute) { return field(attribute.name) != nullptr; });
  for (std::size_t index = 0; const auto& attribute : attributes) {
    fields_.push_back({(taken ? name + '_' : "") + attribute.name, attribute.type, space, index++});
  }
}

const Feature& Environment::find(std::string_view name) const {
  std::vector<std::string> names;
  for (const auto& feature : features_) {
    if (feature->name() == name) return *feature;
    names.push_back(feature->name());
  }
  throw InputError(unknown_name("part of the environment", name, names));
}

const SpaceField* Environment::field(std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &SpaceField::name);
  return found == fields_.end() ? nullptr : &*found;
}

void Environment::dismiss(Slot slot) {
  for (Space* space : spaces_) space->dismiss(slot);
}

}  // namespace lockstep
