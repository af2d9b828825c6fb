// Who is in which group and plays which role, and the rules for changing that.
#pragma once

#include <boost/container/small_vector.hpp>
#include <lockstep/core/outcome.hpp>
#include <lockstep/world/agents/population.hpp>
#include <lockstep/world/common/journal.hpp>
#include <lockstep/world/common/part.hpp>
#include <lockstep/world/organisation/role.hpp>

namespace lockstep::detail {

class Organisation final : public Part {
 public:
  /// The world is only passed on, to the activators and probes of roles.
  Organisation(World& world, const Population& population, Journal& journal)
      : world_(world), population_(population), journal_(journal) {}

  Group group(std::string_view name);
  Role role(Group group, std::string_view name);

  /// A role that has no name, and so cannot be found.
  Role private_role();

  /// Every role that has been named, played or not, by group and then by name.
  [[nodiscard]] std::vector<Role> named_roles() const;

  /// Whether several groups have a role of this one's name.
  [[nodiscard]] bool is_ambiguous(Role role) const { return uses_.at(role.name()) > 1; }

  /// A role that has been named, or an empty handle.
  [[nodiscard]] Role find(std::string_view group, std::string_view name) const;

  Outcome found(Address agent, Group group, Gatekeeper gatekeeper, Group::Options options);
  Outcome join(Address agent, Group group, std::string_view credentials);
  Outcome request(Address agent, Role role, std::string_view credentials);
  Outcome enrol(Address agent, Role role, std::string_view credentials);
  /// The same for a live agent in this slot.
  Outcome enrol(Address agent, Slot slot, Role role, std::string_view credentials);

  /// For a newborn, which cannot handle a refusal: that is an error.
  void require_enrolment(Address agent, Slot slot, Role role) {
    if (enrol(agent, slot, role, {}) == Outcome::access_denied) [[unlikely]]
      refuse_newborn(agent, role);
  }
  /// Gives a newborn its parent's groups and roles, in the order in which that took them.
  void inherit(Slot parent, Address child, Slot slot);
  Outcome leave(Address agent, Role role);
  Outcome leave(Address agent, Group group);

  void on_dying(Address agent, Slot slot) override;
  void hash_events(Digest& digest) const override { digest.add("event:", "roles", changes_); }
  void remark(std::vector<std::string>& remarks) const override;

  /// Watchers hold roles on a list of their own, which no rule and no agent looks at.
  static void set_watching(Address watcher, Role role, bool holds);

  /// Why the role has no players.
  static Outcome absence(Role role) {
    return role.group().exists() ? Outcome::no_such_role : Outcome::no_such_group;
  }

 private:
  [[noreturn]] static void refuse_newborn(Address agent, Role role);
  RoleRecord& add_role(GroupRecord& group, std::string_view name);
  [[nodiscard]] Outcome admissible(Address agent) const;
  static Outcome consult_gatekeeper(const RoleRequest& request, auto standing);
  Outcome enrol_past_gatekeeper(Address agent, Role role, std::string_view credentials);
  bool add(Address agent, Slot slot, RoleRecord& role);
  void remove(Address agent, RoleRecord& role);
  void remove_where(Address agent, Slot slot, auto matches);

  World& world_;
  const Population& population_;
  Journal& journal_;
  Listeners<PopulationListener> listeners_ = journal_.listeners<PopulationListener>();
  Hasher changes_;
  std::map<std::string, GroupRecord, std::less<>> groups_;
  std::map<std::string, int> uses_;  // Of each name for a role.
  GroupRecord nameless_;
  std::vector<std::unique_ptr<RoleRecord>> roles_;
  // By slot: indices into roles_, in the order of taking, so that a group comes before its roles.
  std::vector<boost::container::small_vector<std::uint32_t, 2>> holdings_;
};

}  // namespace lockstep::detail
