#include <fmt/core.h>

#include <lockstep/api/named_activator.hpp>
#include <lockstep/api/self.hpp>

namespace lockstep {

const detail::MethodInfo* NamedActivator::method_of(const detail::AgentType& type) const {
  const auto method = std::ranges::find(type.methods, method_, &detail::MethodInfo::name);
  return method == type.methods.end() ? nullptr : &*method;
}

void NamedActivator::execute(Self& scheduler) {
  detail::World& world = selection().world();
  pass(scheduler, [&](const detail::Chunk& chunk, std::span<const detail::AgentRun> runs) {
    const detail::AgentType& type = chunk.type;
    if (const detail::MethodInfo* method = method_of(type)) return method->call(world, runs);
    // An activator of the model's agents passes over watchers that are not meant for it.
    if (type.watcher && !schedule().observing) return std::size_t{0};
    std::vector<std::string> declared;
    declared.reserve(type.methods.size());
    for (const detail::MethodInfo& other : type.methods) declared.emplace_back(other.name);
    throw std::logic_error(
        fmt::format("{}: {}", type.name, unknown_name("method", method_, declared)));
  });
  if (!is_declared_) require_declared();
}

// A pass skips players that it cannot reach, and would do so for ever if none had the method.
void NamedActivator::require_declared() {
  const auto has_method = [&](const detail::AgentType* type) {
    return method_of(*type) != nullptr;
  };
  is_declared_ = std::ranges::any_of(selection().world().population.types(), has_method);
  const Role role = selection().role();
  if (is_declared_ || !(role.exists() || selection().role_has_watchers())) return;
  throw std::logic_error(fmt::format(
      "no player of the role '{}' can be asked to '{}': its type must declare `fields`, even none, "
      "and list the method in `methods`",
      role.name(), method_));
}

}  // namespace lockstep
