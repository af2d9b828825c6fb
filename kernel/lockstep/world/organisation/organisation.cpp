#include <fmt/core.h>

#include <lockstep/world/organisation/organisation.hpp>

namespace lockstep {

std::vector<Address> Role::players() const {
  std::vector<Address> players;
  players.reserve(size());
  record().players.ids.for_each([&](std::int64_t id) { players.push_back({id}); });
  return players;
}

std::vector<Role> Group::roles() const {
  std::vector<Role> played;
  for (const auto& [name, role] : record_->roles) {
    if (!role->players.ids.empty()) played.emplace_back(*role);
  }
  return played;
}

namespace detail {

Group Organisation::group(std::string_view name) {
  if (name.empty()) throw std::invalid_argument("a group needs a name");
  auto known = groups_.find(name);
  if (known == groups_.end()) {
    known = groups_.try_emplace(std::string(name)).first;
    known->second.name = name;
    known->second.members = &add_role(known->second, "");
  }
  return Group(known->second);
}

Role Organisation::role(Group group, std::string_view name) {
  if (name.empty()) throw std::invalid_argument("a role needs a name");
  auto& roles = group.record_->roles;
  auto known = roles.find(name);
  if (known == roles.end()) {
    known = roles.emplace(name, &add_role(*group.record_, name)).first;
    ++uses_[known->first];
  }
  return Role(*known->second);
}

Role Organisation::find(std::string_view group, std::string_view name) const {
  const auto known = groups_.find(group);
  if (known == groups_.end()) return {};
  const auto role = known->second.roles.find(name);
  return role == known->second.roles.end() ? Role() : Role(*role->second);
}

Role Organisation::private_role() { return Role(add_role(nameless_, "")); }

RoleRecord& Organisation::add_role(GroupRecord& group, std::string_view name) {
  RoleRecord& role = *roles_.emplace_back(std::make_unique<RoleRecord>());
  role.world = &world_;
  role.group = &group;
  role.name = name;
  role.index = static_cast<std::uint32_t>(roles_.size() - 1);
  role.key = hash_text(fmt::format("{} {}{}", group.name.size(), group.name, name));
  return role;
}

std::vector<Role> Organisation::named_roles() const {
  std::vector<Role> named;
  for (const auto& [group_name, group] : groups_) {
    for (const auto& [name, role] : group.roles) named.emplace_back(*role);
  }
  return named;
}

Outcome Organisation::admissible(Address agent) const {
  if (agent <= outside) return Outcome::access_denied;
  return population_.find(agent) == no_slot ? Outcome::dead_address : Outcome::ok;
}

Outcome Organisation::found(Address agent, Group group, Gatekeeper gatekeeper,
                            Group::Options options) {
  if (options.closed && !gatekeeper)
    throw std::invalid_argument("a closed group needs a gatekeeper");
  if (const Outcome refusal = admissible(agent); refusal != Outcome::ok) return refusal;
  GroupRecord& record = *group.record_;
  // An agent that was launched into a role has founded the group, and may still give it a
  // gatekeeper.
  const bool is_its_own = group.members().size() == 1 && record.manager == agent;
  const bool adds_gatekeeper = is_its_own && gatekeeper && !record.gatekeeper;
  if (group.exists() && !adds_gatekeeper) return Outcome::group_exists;
  record.manager = agent;
  record.closed = options.closed;
  if (gatekeeper) record.gatekeeper = std::make_shared<Gatekeeper>(std::move(gatekeeper));
  add(agent, population_.find(agent), *record.members);
  return Outcome::ok;
}

// `standing` says whether the request can be made. It is asked again afterwards, because the
// gatekeeper is the model's code: it may end the agent, the group and itself.
Outcome Organisation::consult_gatekeeper(const RoleRequest& request, auto standing) {
  if (const Outcome refusal = standing(); refusal != Outcome::ok) return refusal;
  const auto gatekeeper = request.role.group().record_->gatekeeper;
  if (!gatekeeper) return Outcome::ok;
  return (*gatekeeper)(request) ? standing() : Outcome::access_denied;
}

Outcome Organisation::join(Address agent, Group group, std::string_view credentials) {
  const auto standing = [&] {
    if (const Outcome refusal = admissible(agent); refusal != Outcome::ok) return refusal;
    if (!group.exists()) return Outcome::no_such_group;
    return group.members().played_by(agent) ? Outcome::already_a_member : Outcome::ok;
  };
  const Outcome outcome = group.record_->closed
                              ? consult_gatekeeper({agent, group.members(), credentials}, standing)
                              : standing();
  if (outcome == Outcome::ok) add(agent, population_.find(agent), *group.record_->members);
  return outcome;
}

Outcome Organisation::request(Address agent, Role role, std::string_view credentials) {
  const Group group = role.group();
  const auto standing = [&] {
    if (group.members().played_by(agent)) return Outcome::ok;
    if (const Outcome refusal = admissible(agent); refusal != Outcome::ok) return refusal;
    return group.exists() ? Outcome::not_a_member : Outcome::no_such_group;
  };
  const Outcome outcome = consult_gatekeeper({agent, role, credentials}, standing);
  if (outcome != Outcome::ok) return outcome;
  return add(agent, population_.find(agent), role.record()) ? Outcome::ok
                                                            : Outcome::role_already_held;
}

Outcome Organisation::enrol(Address agent, Role role, std::string_view credentials) {
  const Outcome refusal = admissible(agent);
  return refusal != Outcome::ok ? refusal
                                : enrol(agent, population_.find(agent), role, credentials);
}

Outcome Organisation::enrol(Address agent, Slot slot, Role role, std::string_view credentials) {
  RoleRecord& wanted = role.record();
  GroupRecord& group = *wanted.group;
  if (group.gatekeeper) return enrol_past_gatekeeper(agent, role, credentials);
  if (group.members->players.ids.empty()) group.manager = agent;
  const bool entered = add(agent, slot, *group.members);
  if (&wanted == group.members) return entered ? Outcome::ok : Outcome::already_a_member;
  return add(agent, slot, wanted) ? Outcome::ok : Outcome::role_already_held;
}

// An agent that is refused is left as it was, so it leaves a group that it has only just joined.
Outcome Organisation::enrol_past_gatekeeper(Address agent, Role role,
                                            std::string_view credentials) {
  const Group group = role.group();
  const Outcome joining = join(agent, group, credentials);
  if (role == group.members() || (joining != Outcome::ok && joining != Outcome::already_a_member))
    return joining;
  const Outcome outcome = request(agent, role, credentials);
  if (outcome == Outcome::access_denied && joining == Outcome::ok) leave(agent, group);
  return outcome;
}

[[gnu::always_inline]] inline bool Organisation::add(Address agent, Slot slot, RoleRecord& role) {
  if (!role.players.ids.insert(agent.id)) return false;
  role.players.runs.reset();
  role.ever_held = true;

  if (slot >= holdings_.size()) holdings_.resize(slot + Chunk::size);
  holdings_[slot].push_back(role.index);
  changes_.add(journal_.now, agent.id, role.key);
  if (role.name.empty()) return true;
  listeners_.tell(&PopulationListener::on_role_taken, agent, Role(role));
  return true;
}

void Organisation::refuse_newborn(Address agent, Role role) {
  throw std::runtime_error(
      fmt::format("the gatekeeper of '{}' denies the role '{}' to agent {}, which was launched "
                  "into it; request the role in the agent's activate hook to handle a refusal",
                  role.group().name(), role.name(), agent.id));
}

void Organisation::inherit(Slot parent, Address child, Slot slot) {
  // By index, because a gatekeeper may change the parent's roles, or kill either.
  for (std::size_t i = 0; parent < holdings_.size() && i < holdings_[parent].size(); ++i) {
    RoleRecord& role = *roles_[holdings_[parent][i]];
    if (!role.group->gatekeeper) {
      add(child, slot, role);
      continue;
    }
    require_enrolment(child, slot, Role(role));
    if (population_.life_at(slot) == Life::dead) return;
  }
}

void Organisation::remove(Address agent, RoleRecord& role) {
  IdSet& players = role.players.ids;
  players.erase(agent.id);
  role.players.runs.reset();
  changes_.add(journal_.now, -agent.id, role.key);

  GroupRecord& group = *role.group;
  if (&role != group.members) {
    listeners_.tell(&PopulationListener::on_role_left, agent, Role(role));
  } else if (players.empty()) {
    group.manager = outside;
    group.gatekeeper.reset();
    group.closed = false;
  } else if (group.manager == agent) {
    group.manager = {players.lowest()};
  }
}

void Organisation::remove_where(Address agent, Slot slot, auto matches) {
  if (slot >= holdings_.size()) return;
  auto& held = holdings_[slot];
  for (std::size_t i = held.size(); i-- > 0;) {
    RoleRecord& role = *roles_[held[i]];
    if (!matches(role)) continue;
    i + 1 == held.size() ? held.pop_back()
                         : void(held.erase(held.begin() + static_cast<std::ptrdiff_t>(i)));
    remove(agent, role);
  }
}

Outcome Organisation::leave(Address agent, Role role) {
  if (role == role.group().members()) return leave(agent, role.group());
  if (const Outcome refusal = admissible(agent); refusal != Outcome::ok) return refusal;
  if (!role.exists()) return absence(role);
  if (!role.group().members().played_by(agent)) return Outcome::not_a_member;
  if (!role.played_by(agent)) return Outcome::role_not_held;
  remove_where(agent, population_.find(agent),
               [&](const RoleRecord& held) { return &held == role.record_; });
  return Outcome::ok;
}

Outcome Organisation::leave(Address agent, Group group) {
  if (const Outcome refusal = admissible(agent); refusal != Outcome::ok) return refusal;
  if (!group.exists()) return Outcome::no_such_group;
  if (!group.members().played_by(agent)) return Outcome::not_a_member;
  remove_where(agent, population_.find(agent),
               [&](const RoleRecord& held) { return held.group == group.record_; });
  return Outcome::ok;
}

void Organisation::on_dying(Address agent, Slot slot) {
  remove_where(agent, slot, [](const RoleRecord&) { return true; });
}

void Organisation::remark(std::vector<std::string>& remarks) const {
  const std::size_t most = remarks.size() + 5;  // A model may name a role for each household.
  for (const Role role : named_roles()) {
    if (remarks.size() == most) break;
    const std::string& group = role.group().name();
    if (!role.ever_held()) {
      remarks.push_back(fmt::format("Nobody played the role '{}' in '{}'.", role.name(), group));
    } else if (const AgentType* type = role.record().passed_over) {
      remarks.push_back(fmt::format(
          "{} played the role '{}' in '{}', but declares no `fields`, so activators and watchers "
          "passed it over.",
          type->name, role.name(), group));
    }
  }
}

void Organisation::set_watching(Address watcher, Role role, bool holds) {
  role.record().ever_held = true;
  Roster& watchers = role.record().watchers;
  if (holds ? watchers.ids.insert(watcher.id) : watchers.ids.erase(watcher.id)) {
    watchers.runs.reset();
  }
}

}  // namespace detail
}  // namespace lockstep
