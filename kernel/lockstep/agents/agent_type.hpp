// All that the kernel knows of an agent's C++ type. Agents have no base class, and each function
// here works on a whole run of them, so the cost of dispatch is shared.
#pragma once

#include <cstdint>
#include <lockstep/core/identity.hpp>
#include <lockstep/fields/column.hpp>
#include <lockstep/fingerprint/hasher.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep {

class Input;
class Scheduler;
class Self;
class Simulation;
class TaskAgent;
class Watcher;

/// Where an agent is stored. A slot is reused after a death, and never shows in results.
using Slot = std::uint32_t;

/// Agents of one type with consecutive ids, side by side in memory.
struct AgentRun {
  Address first;
  Slot slot = 0;
  std::uint32_t count = 0;

  [[nodiscard]] Address address(std::size_t index) const {
    return {first.id + static_cast<std::int64_t>(index)};
  }

  [[nodiscard]] AgentRun single(std::uint32_t index) const {
    return {address(index), slot + index, 1};
  }
};

struct FieldInfo {
  std::string_view name;
  ValueType type;
  void (*read)(const void* agents, AgentRun run, Column& out);
  void (*read_as_reals)(const void* agents, AgentRun run, Column& out);  ///< Null unless numeric.
  void (*hash)(const void* agents, AgentRun run, Hasher& out);  ///< Null if events imply it.
  /// Null unless it is a data member. Without an agent, it only checks the value.
  void (*write)(void* agent, const Input& value) = nullptr;
  std::vector<std::string> choices{};  ///< Every value of a bool or a named enum.
};

struct MethodInfo {
  std::string_view name;
  /// Calls the method on the leading runs that are of this type, and returns how many those were.
  std::size_t (*call)(Simulation& sim, std::span<const AgentRun> runs);
};

struct AgentType {
  std::string_view name;
  std::uint64_t key = 0;  ///< Stands for the name in digests.
  std::size_t size = 0;
  std::size_t alignment = 0;
  bool referenceable = false;
  bool watcher = false;
  std::vector<FieldInfo> fields{};
  std::vector<MethodInfo> methods{};
  void (*activate)(void* agent, Self& self) = nullptr;
  void (*end)(void* agent, Self& self) = nullptr;
  void (*live)(void* agent, Self& self) = nullptr;  ///< A scheduler's own loop.
  void (*destroy)(void* agent) = nullptr;
};

template <class T>
concept Agent = std::is_class_v<T> && std::move_constructible<T>;

template <class T>
concept WatcherAgent = Agent<T> && std::derived_from<T, Watcher>;

/// A type that lets activators and probes reach it. It opts in by declaring `fields`, even none.
template <class T>
concept Referenceable = Agent<T> && (HasFields<T> || WatcherAgent<T>);

namespace detail {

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

}  // namespace detail

/// Defined in describe.hpp.
template <Agent T>
const AgentType& type_of();

}  // namespace lockstep
