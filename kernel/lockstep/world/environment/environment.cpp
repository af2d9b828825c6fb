#include <fmt/core.h>

#include <algorithm>
#include <lockstep/core/errors.hpp>
#include <lockstep/world/environment/environment.hpp>

namespace lockstep::detail {

void Environment::add(std::unique_ptr<Feature> feature) {
  const std::string& name = feature->name();
  if (name.empty() || std::ranges::count(features_, name, &Feature::name) > 0) {
    throw std::invalid_argument(
        fmt::format("each part of the environment needs a name of its own, and '{}' is not", name));
  }
  features_.push_back(owned_.emplace_back(std::move(feature)).get());
  const auto* space = dynamic_cast<const AgentFeature*>(features_.back());
  if (space == nullptr) return;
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

}  // namespace lockstep::detail
