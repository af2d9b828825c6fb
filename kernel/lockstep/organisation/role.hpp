// Handles for groups and roles. A handle is a name: it is cheap to copy, and it is valid before
// anyone plays the role and after the last player has left.
#pragma once

#include <functional>
#include <lockstep/agents/agent_type.hpp>
#include <lockstep/core/id_set.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lockstep {

class Group;
struct GroupRecord;
struct RoleRequest;

/// Agents in order of id, as they were at one moment.
using Snapshot = std::shared_ptr<const std::vector<AgentRun>>;

/// Says whether a member of the group may have a role.
using Gatekeeper = std::function<bool(const RoleRequest&)>;

struct Roster {
  IdSet ids;
  Snapshot runs;  ///< Made when first needed after a change.
};

struct RoleRecord {
  Simulation* sim = nullptr;
  GroupRecord* group = nullptr;
  std::string name;         ///< Empty for the members of the group.
  std::uint32_t index = 0;  ///< Among the organisation's roles.
  std::uint64_t key = 0;    ///< Stands for the group's and the role's names in digests.
  bool ever_held = false;
  Roster players;
  Roster watchers;
};

struct GroupRecord {
  std::string name;
  RoleRecord* members = nullptr;
  std::map<std::string, RoleRecord*, std::less<>> roles;
  Address manager;
  std::shared_ptr<Gatekeeper> gatekeeper;
};

class Role {
 public:
  Role() = default;
  explicit Role(RoleRecord& record) : record_(&record) {}

  [[nodiscard]] const std::string& name() const { return record().name; }
  [[nodiscard]] Group group() const;

  [[nodiscard]] std::size_t size() const { return record().players.ids.size(); }
  [[nodiscard]] bool exists() const { return size() > 0; }
  [[nodiscard]] bool ever_held() const { return record().ever_held; }
  [[nodiscard]] bool played_by(Address agent) const {
    return record().players.ids.contains(agent.id);
  }

  /// The player with `rank` players of lower id, where `rank` is below size().
  [[nodiscard]] Address player(std::size_t rank) const { return {record().players.ids.nth(rank)}; }

  /// In order of id.
  [[nodiscard]] std::vector<Address> players() const;

  explicit operator bool() const { return record_ != nullptr; }
  bool operator==(const Role&) const = default;

 private:
  friend class Organisation;
  friend class Selection;

  [[nodiscard]] RoleRecord& record() const {
    if (record_ == nullptr) throw std::logic_error("a Role was used before sim.role() named it");
    return *record_;
  }

  RoleRecord* record_ = nullptr;
};

class Group {
 public:
  explicit Group(GroupRecord& record) : record_(&record) {}

  [[nodiscard]] const std::string& name() const { return record_->name; }
  [[nodiscard]] bool exists() const { return members().exists(); }

  /// All its members, as a role that activators, probes and broadcasts can cover.
  [[nodiscard]] Role members() const { return Role(*record_->members); }

  /// `outside` while the group does not exist.
  [[nodiscard]] Address manager() const { return record_->manager; }

  /// Those that somebody plays, by name.
  [[nodiscard]] std::vector<Role> roles() const;

  bool operator==(const Group&) const = default;

 private:
  friend class Organisation;

  GroupRecord* record_;
};

inline Group Role::group() const { return Group(*record().group); }

struct RoleRequest {
  Address agent;
  Role role;
  std::string_view credentials;
};

}  // namespace lockstep
