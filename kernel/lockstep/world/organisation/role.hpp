// Handles for groups and roles. A handle is a name: it is cheap to copy, and it is valid before
// anyone plays the role and after the last player has left.
#pragma once

#include <functional>
#include <lockstep/core/id_set.hpp>
#include <lockstep/world/agents/agent_type.hpp>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace lockstep {

class Group;
struct RoleRequest;

/// Says whether an agent may have a role, or join a closed group.
using Gatekeeper = std::function<bool(const RoleRequest&)>;

namespace detail {

class Organisation;
class Selection;
struct GroupRecord;

/// Agents in order of id, as they were at one moment.
using Snapshot = std::shared_ptr<const std::vector<AgentRun>>;

struct Roster {
  IdSet ids;
  Snapshot runs;  ///< Made when first needed after a change.
};

struct RoleRecord {
  World* world = nullptr;
  GroupRecord* group = nullptr;
  std::string name;         ///< Empty for the members of the group.
  std::uint32_t index = 0;  ///< Among the organisation's roles.
  std::uint64_t key = 0;    ///< Stands for the group's and the role's names in digests.
  bool ever_held = false;
  const AgentType* passed_over = nullptr;  ///< A player that activators and probes could not reach.
  Roster players;
  Roster watchers;
};

struct GroupRecord {
  std::string name;
  RoleRecord* members = nullptr;
  std::map<std::string, RoleRecord*, std::less<>> roles;
  Address manager;
  std::shared_ptr<Gatekeeper> gatekeeper;
  bool closed = false;
};

}  // namespace detail

class Role {
 public:
  Role() = default;
  explicit Role(detail::RoleRecord& record) : record_(&record) {}

  [[nodiscard]] const std::string& name() const { return record().name; }
  [[nodiscard]] Group group() const;

  [[nodiscard]] std::size_t size() const { return record().players.ids.size(); }
  [[nodiscard]] bool exists() const { return size() > 0; }
  [[nodiscard]] bool ever_held() const { return record().ever_held; }
  [[nodiscard]] bool played_by(Address agent) const {
    return record().players.ids.contains(agent.id);
  }

  /// The player with `rank` players of lower id.
  [[nodiscard]] Address player(std::size_t rank) const {
    if (rank >= size()) [[unlikely]]
      throw std::out_of_range("the role '" + name() + "' has no player of that rank");
    return {record().players.ids.nth(rank)};
  }

  /// In order of id.
  [[nodiscard]] std::vector<Address> players() const;

  explicit operator bool() const { return record_ != nullptr; }
  bool operator==(const Role&) const = default;

 private:
  friend class detail::Organisation;
  friend class detail::Selection;

  [[nodiscard]] detail::RoleRecord& record() const {
    if (record_ == nullptr) throw std::logic_error("a Role was used before sim.role() named it");
    return *record_;
  }

  detail::RoleRecord* record_ = nullptr;
};

class Group {
 public:
  struct Options {
    bool closed = false;  ///< Whether the gatekeeper sees requests to join, too.
  };

  explicit Group(detail::GroupRecord& record) : record_(&record) {}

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
  friend class detail::Organisation;

  detail::GroupRecord* record_;
};

inline Group Role::group() const { return Group(*record().group); }

namespace detail {

template <class T>
concept IsRole = std::same_as<T, Role>;

}  // namespace detail

struct RoleRequest {
  Address agent;
  Role role;  ///< The group's members(), for a request to join.
  std::string_view credentials;
};

/// A watcher that also derives from this hears of each change as it happens.
class PopulationListener {
 public:
  virtual void on_birth(Address /*agent*/) {}
  virtual void on_death(Address /*agent*/) {}
  virtual void on_role_taken(Address /*agent*/, Role /*role*/) {}
  virtual void on_role_left(Address /*agent*/, Role /*role*/) {}

 protected:
  ~PopulationListener() = default;
};

}  // namespace lockstep
