// All that a model keeps outside its agents.
#pragma once

#include <lockstep/agents/agent_type.hpp>
#include <lockstep/environment/feature.hpp>
#include <memory>

namespace lockstep {

class Space;

/// What a space knows of each of its agents, such as `x`. Probes read it as they do a field.
struct SpaceField {
  std::string name;
  ValueType type;
  Space* space;
  std::size_t index;  ///< Among the space's attributes.

  /// Whether one of these agents is in the space.
  [[nodiscard]] bool applies_to(AgentRun run) const;
};

class Environment {
 public:
  void add(std::unique_ptr<Feature> feature);

  /// In the order in which they were added.
  [[nodiscard]] const std::vector<std::unique_ptr<Feature>>& features() const { return features_; }

  /// If there is none of this name, an InputError suggests the nearest.
  [[nodiscard]] const Feature& find(std::string_view name) const;

  [[nodiscard]] const std::vector<SpaceField>& fields() const { return fields_; }

  /// Null if no space has it. Valid until a feature is added.
  [[nodiscard]] const SpaceField* field(std::string_view name) const;

  /// Takes a dying agent out of every space.
  void dismiss(Slot slot);

 private:
  std::vector<std::unique_ptr<Feature>> features_;
  std::vector<Space*> spaces_;
  std::vector<SpaceField> fields_;
};

}  // namespace lockstep
