// All that the kernel knows of an agent's C++ type. Agents have no base class, and each function
// here works on a whole run of them, so the cost of dispatch is shared.
#pragma once

#include <cstdint>
#include <lockstep/core/identity.hpp>
#include <lockstep/values/fields/column.hpp>
#include <lockstep/values/fields/hasher.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep::detail {

class Input;
class World;
struct RunningAgent;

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
  std::string name;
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
  std::size_t (*call)(World& world, std::span<const AgentRun> runs);
};

/// Runs some of the model's code as an agent.
using AgentCall = void (*)(void* object, const RunningAgent& agent);

struct AgentType {
  std::string_view name;
  std::uint64_t key = 0;  ///< Stands for the name in digests.
  std::size_t size = 0;
  std::size_t alignment = 0;
  bool referenceable = false;
  bool watcher = false;
  std::vector<FieldInfo> fields{};
  std::vector<MethodInfo> methods{};
  AgentCall activate = nullptr;
  AgentCall end = nullptr;
  void (*destroy)(void* agent) = nullptr;
};

}  // namespace lockstep::detail
