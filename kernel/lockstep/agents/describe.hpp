// Builds an AgentType from what a C++ type declares: `fields`, `methods` and its hooks.
#pragma once

#include <array>
#include <lockstep/agents/lifecycle.hpp>
#include <lockstep/core/constant.hpp>
#include <lockstep/core/type_name.hpp>
#include <lockstep/fields/hashing.hpp>
#include <lockstep/fields/reading.hpp>
#include <lockstep/scheduling/pass.hpp>
#include <lockstep/tasks/task_agent.hpp>
#include <utility>

namespace lockstep {

template <auto Pointer>
struct Method {
  std::string_view name;
};

/// A method that activators can choose by name.
template <auto Pointer>
constexpr Method<Pointer> method(std::string_view name) {
  return {name};
}

/// static constexpr auto methods = lockstep::methods(method<&Ant::walk>("walk"));
template <auto... Pointers>
consteval auto methods(Method<Pointers>... all) {
  return detail::distinct(all...);
}

namespace detail {

inline constexpr auto task_agent_fields = lockstep::fields(field("state", &TaskAgent::state));

template <class T, const auto& Fields, std::size_t Index>
struct FieldOf {
  static constexpr auto declared = std::get<Index>(Fields);
  using Value = std::remove_cvref_t<decltype(declared.of(std::declval<const T&>()))>;

  static void visit(const void* agents, AgentRun run, auto use) {
    std::size_t i = 0;
    try {
      for (; i < run.count; ++i) use(declared.of(static_cast<const T*>(agents)[i]), i);
    } catch (...) {
      blame(run.address(i), name_of<T>());
    }
  }

  template <class Cell>
  static void fill(const void* agents, AgentRun run, std::vector<Cell>& cells, auto convert) {
    cells.resize(cells.size() + run.count);
    Cell* const out = cells.data() + cells.size() - run.count;
    visit(agents, run, [&](Value value, std::size_t i) { out[i] = convert(value); });
  }

  static void read_as_reals(const void* agents, AgentRun run, Column& out) {
    fill(agents, run, out.reals, [](Value value) { return static_cast<double>(value); });
  }

  static void read(const void* agents, AgentRun run, Column& out) {
    if constexpr (storage_of(value_type_of<Value>()) == Storage::integers) {
      fill(agents, run, out.integers, [](Value value) { return integer_of(value); });
    } else if constexpr (std::floating_point<Value>) {
      read_as_reals(agents, run, out);
    } else {
      visit(agents, run, [&](const Value& value, std::size_t) { out.add(value); });
    }
  }

  static void hash(const void* agents, AgentRun run, Hasher& hasher) {
    if constexpr (Scalar<Value>) {
      std::uint64_t* const words = hasher.extend(run.count);
      visit(agents, run, [&](Value value, std::size_t i) { words[i] = word_of(value); });
    } else {
      visit(agents, run, [&](const Value& value, std::size_t) { hash_value(value, hasher); });
    }
  }

  static FieldInfo info() {
    FieldInfo info{declared.name, value_type_of<Value>(), read, nullptr, hash};
    if constexpr (NamedEnum<Value>) info.choices = names_of<Value>();
    if constexpr (std::same_as<Value, bool>) info.choices = {"false", "true"};
    if constexpr (Number<Value>) info.read_as_reals = read_as_reals;
    if constexpr (requires(T& agent, Value value) { agent.*declared.getter = std::move(value); } &&
                  Readable<Value>) {
      info.write = [](void* agent, const Input& value) {
        if (value.is_null()) value.refuse("cannot be null");
        auto given = read_field_value<Value>(value);
        if (agent != nullptr) static_cast<T*>(agent)->*declared.getter = std::move(given);
      };
    }
    return info;
  }
};

template <class T, std::size_t... Indices>
std::vector<FieldInfo> describe_fields(std::index_sequence<Indices...> /*indices*/) {
  std::vector<FieldInfo> all{FieldOf<T, T::fields, Indices>::info()...};
  if constexpr (std::derived_from<T, TaskAgent>) {
    if (std::ranges::count(all, "state", &FieldInfo::name) > 0) return all;
    // Its changes are hashed as they happen, so that a digest costs nothing for an idle agent.
    all.emplace_back(FieldOf<T, task_agent_fields, 0>::info()).hash = nullptr;
  }
  return all;
}

template <class T, auto Pointer>
std::size_t run_method(Simulation& sim, std::span<const AgentRun> runs) {
  const BoundMethods<Pointer> action;
  return run_agents<T>(sim, runs, action);
}

template <class T, auto... Pointers>
std::vector<MethodInfo> describe_methods(const std::tuple<Method<Pointers>...>& declared) {
  return {MethodInfo{std::get<Method<Pointers>>(declared).name, run_method<T, Pointers>}...};
}

template <class T, auto Hook>
void call_hook(void* agent, Self& self) {
  act(Hook, *static_cast<T*>(agent), self);
}

template <class T>
[[gnu::noinline]] AgentType describe() {
  AgentType type{.name = name_of<T>(),
                 .key = hash_text(name_of<T>()),
                 .size = sizeof(T),
                 .alignment = alignof(T),
                 .referenceable = Referenceable<T>,
                 .watcher = WatcherAgent<T>};
  if constexpr (HasFields<T> && !WatcherAgent<T>) {
    type.fields =
        describe_fields<T>(std::make_index_sequence<std::tuple_size_v<decltype(T::fields)>>());
  }
  if constexpr (requires { std::tuple_size<decltype(T::methods)>::value; }) {
    static_assert(Referenceable<T>, "a type with `methods` must declare `fields`, even none");
    type.methods = describe_methods<T>(T::methods);
  }
  if constexpr (requires { requires std::is_member_function_pointer_v<decltype(&T::activate)>; }) {
    type.activate = call_hook<T, &T::activate>;
  }
  if constexpr (requires { requires std::is_member_function_pointer_v<decltype(&T::end)>; }) {
    type.end = call_hook<T, &T::end>;
  }
  if constexpr (std::derived_from<T, Scheduler> && requires { &T::live; }) {
    type.live = call_hook<T, &T::live>;
  }
  if constexpr (!std::is_trivially_destructible_v<T>) {
    type.destroy = [](void* agent) { std::destroy_at(static_cast<T*>(agent)); };
  }
  return type;
}

}  // namespace detail

template <Agent T>
inline const AgentType& type_of() {
  static constinit detail::Constant<AgentType> type;
  return type.get(detail::describe<T>);
}

}  // namespace lockstep
