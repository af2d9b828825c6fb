#include <fmt/format.h>

#include <lockstep/watchers/watcher_type.hpp>
#include <set>

namespace lockstep {
namespace {

std::string group_name(Role role) { return role.group().name(); }

// Those of the roles that have the wanted name, if there is one. It never returns none.
std::vector<Role> matching(std::vector<Role> roles, std::string_view what,
                           const std::string& wanted, auto name_of_role) {
  std::set<std::string> known;
  for (const Role role : roles) known.insert(name_of_role(role));
  std::erase_if(roles, [&](Role role) { return !wanted.empty() && name_of_role(role) != wanted; });
  if (!roles.empty()) return roles;
  throw InputError(
      fmt::format("{}\nIf it first appears after set-up, name it there with sim.role(group, role).",
                  wanted.empty() ? "the model has no role to watch"
                                 : unknown_name(what, wanted, {known.begin(), known.end()})));
}

}  // namespace

namespace detail {

std::vector<WatcherType> builtin_watchers() {
  return {samples_watcher(),    stats_watcher(), environment_watcher(), messages_watcher(),
          population_watcher(), tasks_watcher(), procedures_watcher(),  console_watcher()};
}

}  // namespace detail

Group Watching::group(const std::string& name) const {
  return matching(sim_.world().organisation.named_roles(), "group", name, group_name)
      .front()
      .group();
}

Role Watching::role(const std::string& group, const std::string& name) const {
  if (const Role named = sim_.world().organisation.find(group, name)) return named;
  if (group.empty()) {
    // Listed once, or a watcher for each of many roles would take quadratic time.
    if (roles_by_name_.empty()) {
      for (const Role role : sim_.world().organisation.named_roles())
        roles_by_name_[role.name()] = role;
    }
    const auto known = roles_by_name_.find(name);
    if (known != roles_by_name_.end() && !sim_.world().organisation.is_ambiguous(known->second))
      return known->second;
  }
  const std::vector<Role> roles =
      matching(matching(sim_.world().organisation.named_roles(), "group", group, group_name),
               "role", name, [](Role role) { return role.name(); });
  if (roles.size() == 1) return roles.front();

  std::vector<std::string> choices;
  for (const Role role : std::span(roles).first(std::min<std::size_t>(roles.size(), 10))) {
    choices.push_back(fmt::format("group={},role={}", role.group().name(), role.name()));
  }
  throw InputError(fmt::format("{} roles fit; say which to watch: {}", roles.size(),
                               fmt::join(choices, " or ")));
}

}  // namespace lockstep
