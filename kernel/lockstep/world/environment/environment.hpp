// All that a model keeps outside its agents.
#pragma once

#include <lockstep/world/agents/agent_type.hpp>
#include <lockstep/world/environment/feature.hpp>
#include <memory>

namespace lockstep::detail {

/// A feature that knows a few numbers about each agent in it, as a space knows `x` and `y`.
class AgentFeature : public Feature {
 public:
  AgentFeature(Origin origin, std::vector<Attribute> attributes)
      : Feature(std::move(origin)), attributes_(std::move(attributes)) {}

  [[nodiscard]] const std::vector<Attribute>& attributes() const { return attributes_; }
  [[nodiscard]] virtual bool holds_any(AgentRun run) const = 0;
  /// Whether the attributes of an agent that it does not hold are 0, and not null.
  [[nodiscard]] virtual bool defaults_to_zero() const { return false; }
  /// Appends an attribute of these agents. Nulls are left out unless `nulls` is set.
  virtual void read_attribute(std::size_t index, AgentRun run, Column& out, bool nulls) const = 0;
  virtual void set_attribute(std::size_t index, Address agent, double value) = 0;

 private:
  std::vector<Attribute> attributes_;
};

/// One such number. Probes read it as they do a field.
struct SpaceField {
  std::string name;
  ValueType type;
  const AgentFeature* space;
  std::size_t index;  ///< Among the space's attributes.

  /// Whether one of these agents is in the space.
  [[nodiscard]] bool applies_to(AgentRun run) const { return space->holds_any(run); }
  [[nodiscard]] bool has_values(AgentRun run) const {
    return space->defaults_to_zero() || applies_to(run);
  }
};

class Environment {
 public:
  void add(std::unique_ptr<Feature> feature);

  /// In the order in which they were added.
  [[nodiscard]] const std::vector<const Feature*>& features() const { return features_; }
  /// If there is none of this name, an InputError suggests the nearest.
  [[nodiscard]] const Feature& find(std::string_view name) const;

  [[nodiscard]] const std::vector<SpaceField>& fields() const { return fields_; }
  /// Null if no space has it. Valid until a feature is added.
  [[nodiscard]] const SpaceField* field(std::string_view name) const;

  /// One of its features, for a caller that may change the environment.
  template <std::derived_from<Feature> F>
  F& edit(const F& feature) {
    return const_cast<F&>(feature);
  }

 private:
  std::vector<std::unique_ptr<Feature>> owned_;
  std::vector<const Feature*> features_;
  std::vector<SpaceField> fields_;
};

}  // namespace lockstep::detail
