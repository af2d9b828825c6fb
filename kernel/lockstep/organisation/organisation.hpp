// Who is in which group and plays which role, and the rules for changing that.
#pragma once

#include <lockstep/agents/population.hpp>
#include <lockstep/core/outcome.hpp>
#include <lockstep/organisation/role.hpp>
#include <lockstep/watching/journal.hpp>

namespace lockstep {

class Organisation {
 public:
  Organisation(Simulation& sim, const Population& population, Journal& journal)
      : sim_(sim), population_(population), journal_(journal) {}

  Group group(std::string_view name);
  Role role(Group group, std::string_view name);

  /// A role that has no name, and so cannot be found.
  Role private_role();

  /// Every role that has been named, played or not, by group and then by name.
  [[nodiscard]] std::vector<Role> named_roles() const;

  /// Whether several groups have a role of this one's name.
  [[nodiscard]] bool is_ambiguous(Role role) const { return uses_.at(role.name()) > 1; }

  /// One of them, or an empty handle.
  [[nodiscard]] Role find(std::string_view group, std::string_view name) const;

  Outcome found(Address agent, Group group, Gatekeeper gatekeeper);
  Outcome join(Address agent, Group group);
  Outcome request(Address agent, Role role, std::string_view credentials);
  Outcome enrol(Address agent, Role role, std::string_view credentials);
  /// The same for a live agent in this slot.
  Outcome enrol(Address agent, Slot slot, Role role, std::string_view credentials);

  Outcome leave(Address agent, Role role);
  Outcome leave(Address agent, Group group);
  void leave_all(Address agent, Slot slot);

  /// Watchers hold roles on a list of their own, which no rule and no agent looks at.
  static void set_watching(Address watcher, Role role, bool holds);

  /// Why the role has no players.
  static Outcome absence(Role role) {
    return role.group().exists() ? Outcome::no_such_role : Outcome::no_such_group;
  }

 private:
  // A link in an agent's list of roles, newest first, so that a role comes before its group.
  struct Tie {
    std::uint32_t role;
    std::uint32_t next;
  };

  RoleRecord& add_role(GroupRecord& group, std::string_view name);
  [[nodiscard]] Outcome admissible(Address agent) const;
  bool add(Address agent, Slot slot, RoleRecord& role);
  void remove(Address agent, RoleRecord& role);
  void remove_where(Address agent, Slot slot, auto matches);

  Simulation& sim_;
  const Population& population_;
  Journal& journal_;
  std::map<std::string, GroupRecord, std::less<>> groups_;
  std::map<std::string, int> uses_;  // Of each name for a role.
  GroupRecord nameless_;
  std::vector<std::unique_ptr<RoleRecord>> roles_;
  std::vector<std::uint32_t> first_tie_;  // By slot.
  std::vector<Tie> ties_{Tie{}};          // Index 0 ends a list.
  std::uint32_t spare_ties_ = 0;
};

}  // namespace lockstep
