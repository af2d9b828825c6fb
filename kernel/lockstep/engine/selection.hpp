// The agents that an activator or a probe covers: the referenceable players of a role.
#pragma once

#include <lockstep/world/world.hpp>

namespace lockstep::detail {

class Selection {
 public:
  enum class Side : std::uint8_t { model, watchers };

  /// A frozen selection changes only on update(), and by losing its dead.
  Selection(Role role, bool frozen, Side side = Side::model);

  void update();

  /// Stays as it is while the caller holds it, whatever happens to the role.
  [[nodiscard]] Snapshot runs() const;
  /// Replaces the list with the same agents, each as a run of its own.
  void list_singly(std::vector<AgentRun>& agents) const;

  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] bool role_has_watchers() const { return !role_.record().watchers.ids.empty(); }
  World& world() { return *role_.record().world; }
  [[nodiscard]] const World& world() const { return *role_.record().world; }

 private:
  [[nodiscard]] Roster& roster() const;
  [[nodiscard]] Snapshot current() const;
  void collect(bool joined, std::vector<AgentRun>& runs) const;

  Role role_;
  Side side_;
  mutable Snapshot frozen_;
  mutable std::uint64_t deaths_seen_ = 0;
};

}  // namespace lockstep::detail
