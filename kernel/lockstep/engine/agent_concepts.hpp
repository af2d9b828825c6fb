// Which C++ types can be agents, and which of those activators and probes can reach.
#pragma once

#include <lockstep/world/agents/agent_type.hpp>

namespace lockstep {

class Watcher;

namespace detail {

template <class T>
concept Agent = std::is_class_v<T> && std::move_constructible<T>;

template <class T>
concept WatcherAgent = Agent<T> && std::derived_from<T, Watcher>;

/// A type that lets activators and probes reach it. It opts in by declaring `fields`, even none.
template <class T>
concept Referenceable = Agent<T> && (HasFields<T> || WatcherAgent<T>);

// A concept that fails leaves the compiler saying only that no function matches.
template <class T>
consteval bool insist_on_fields() {
  static_assert(
      Referenceable<T>,
      "only a type that declares `fields` can be activated or probed; lockstep::fields() will do");
  return true;
}

template <class T>
concept Reachable = insist_on_fields<T>();

/// Defined in describe.hpp, which needs the loop that needs this.
template <Agent T>
const AgentType& type_of();

}  // namespace detail
}  // namespace lockstep
