// The probes of a watcher that reads fields of a role: those that the user listed or, failing
// that, all fields of the role's types and spaces, each from when a player first has it.
#pragma once

#include <lockstep/watchers/watcher_type.hpp>

namespace lockstep::detail {

/// The parameters that such watchers share.
struct RoleFieldsParams {
  std::string group;
  std::string role;
  std::optional<std::vector<std::string>> fields;

  static constexpr auto params = lockstep::params(
      param("group", &RoleFieldsParams::group, "The group, if several have the role"),
      param("role", &RoleFieldsParams::role, "The role, if the model has several"),
      param("fields", &RoleFieldsParams::fields, "The fields to read; by default all that suit"));
};

template <std::derived_from<FieldProbe> P>
class RoleFields : public Probe {
 public:
  RoleFields(const Watching& watching, const RoleFieldsParams& params)
      : Probe(watching.role(params.group, params.role)), listed_(params.fields.has_value()) {
    for (const std::string& field : params.fields.value_or(std::vector<std::string>{})) {
      sim().world().require_field(field, numeric);
      include(field);
    }
    discover();
  }

  /// Takes in the fields of types and spaces that are new to the role, and says whether there were
  /// any.
  bool discover() {
    if (listed_) return false;
    const std::size_t before = probes_.size();
    seen_.resize(population().types().size());
    const Snapshot players = runs();
    for (const AgentRun run : *players) {
      const Chunk& chunk = population().chunk(run.slot);
      if (std::exchange(seen_[chunk.type_index], 1) != 0) continue;
      for (const FieldInfo& field : chunk.type.fields) {
        if (!numeric || field.read_as_reals != nullptr) include(std::string(field.name));
      }
    }
    for (const SpaceField& field : sim().world().environment.fields()) {
      const auto held = [&](AgentRun run) { return field.applies_to(run); };
      if (!includes(field.name) && std::ranges::any_of(*players, held)) include(field.name);
    }
    return probes_.size() > before;
  }

  [[nodiscard]] const std::vector<P>& probes() const { return probes_; }

 private:
  static constexpr bool numeric = std::same_as<P, NumericProbe>;

  [[nodiscard]] bool includes(const std::string& field) const {
    return std::ranges::count(probes_, field, &P::field) > 0;
  }

  void include(const std::string& field) {
    if (!includes(field)) probes_.emplace_back(role(), field);
  }

  bool listed_;
  std::vector<std::uint8_t> seen_;  // By type.
  std::vector<P> probes_;
};

}  // namespace lockstep::detail
