// Builds an AgentType from what a C++ type declares: `fields`, `methods` and its hooks.
#pragma once

#include <array>
#include <lockstep/core/constant.hpp>
#include <lockstep/core/hooks.hpp>
#include <lockstep/core/type_name.hpp>
#include <lockstep/engine/agent_loop.hpp>
#include <lockstep/engine/bound_methods.hpp>
#include <lockstep/engine/describe_fields.hpp>
#include <utility>

namespace lockstep {

namespace detail {

template <auto Pointer>
struct Method {
  std::string_view name;
};

}  // namespace detail

/// A method that activators can choose by name.
template <auto Pointer>
constexpr detail::Method<Pointer> method(std::string_view name = detail::member_name<Pointer>()) {
  return {name};
}

/// static constexpr auto methods = lockstep::methods(method<&Ant::walk>("walk"));
template <auto... Pointers>
consteval auto methods(detail::Method<Pointers>... all) {
  return detail::distinct(all...);
}

namespace detail {

// clang-format off
LOCKSTEP_DEFINE_HOOK(ActivateHook, activate, "a lockstep::Self& or nothing",
                     (Activate)(on_activate)(onActivate)(OnActivate)(activated)(activates)
                     (ativate)(acivate)(actvate)(actiate)(activte)(activae)(activat)(acitvate)
                     (actviate)(actiavte)(activtae)(activaet)(activete)(actevate)(activiate)
                     (acitivate));
// clang-format on
LOCKSTEP_DEFINE_HOOK(EndHook, end, "a lockstep::Self& or nothing",
                     (End)(on_end)(onEnd)(OnEnd)(ended)(ends)(edn)(ned)(endd));

template <class T, auto Pointer>
std::size_t run_method(World& world, std::span<const AgentRun> runs) {
  require_fit<Pointer, SelfFor<T>>();
  const BoundMethods<Pointer> action;
  return run_agents<T>(world, runs, action);
}

template <class T, auto... Pointers>
std::vector<MethodInfo> describe_methods(const std::tuple<Method<Pointers>...>& declared) {
  return {MethodInfo{std::get<Method<Pointers>>(declared).name, run_method<T, Pointers>}...};
}

/// Calls the hook, or is null if T has none.
template <class Hook, class T>
constexpr AgentCall hook_of() {
  using Self = SelfFor<T>;
  if constexpr (WatcherAgent<T>) {
    static_assert(!Hook::template fits<T, Self> || Hook::template fits<T>,
                  "a watcher's method takes no arguments: it sees the simulation through sim()");
  }
  if constexpr (has_hook<Hook, T, Self>()) {
    return [](void* agent, const RunningAgent& running) {
      const auto call = [](T& owner, auto&... self) -> decltype(Hook::call(owner, self...)) {
        return Hook::call(owner, self...);
      };
      act(call, *static_cast<T*>(agent), running);
    };
  } else {
    return nullptr;
  }
}

template <class T>
[[gnu::noinline]] AgentType describe() {
  AgentType type{.name = type_name_of<T>(),
                 .key = hash_text(type_name_of<T>()),
                 .size = sizeof(T),
                 .alignment = alignof(T),
                 .referenceable = Referenceable<T>,
                 .watcher = WatcherAgent<T>};
  if constexpr (HasFields<T> && !WatcherAgent<T>) {
    type.fields = describe_fields<T>();
  }
  if constexpr (requires { std::tuple_size<decltype(T::methods)>::value; }) {
    static_assert(Referenceable<T>, "a type with `methods` must declare `fields`, even none");
    type.methods = describe_methods<T>(T::methods);
  }
  type.activate = hook_of<ActivateHook, T>();
  type.end = hook_of<EndHook, T>();
  if constexpr (!std::is_trivially_destructible_v<T>) {
    type.destroy = [](void* agent) { std::destroy_at(static_cast<T*>(agent)); };
  }
  return type;
}

template <Agent T>
inline const AgentType& type_of() {
  static constinit Constant<AgentType> type;
  return type.get(describe<T>);
}

/// The agent, if it is alive and of this type.
template <class T>
const T* peek(const World& world, Address agent) {
  world.require_steady(type_of<T>());
  const Slot slot = world.population.find(agent);
  if (agent < outside || slot == no_slot) return nullptr;
  const Chunk& chunk = world.population.chunk(slot);
  return &chunk.type == &type_of<T>() ? &chunk.agent<T>(slot) : nullptr;
}

}  // namespace detail
}  // namespace lockstep
