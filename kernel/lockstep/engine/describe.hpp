// Builds an AgentType from what a C++ type declares: `fields`, `methods` and its hooks.
#pragma once

#include <array>
#include <lockstep/core/constant.hpp>
#include <lockstep/core/hooks.hpp>
#include <lockstep/core/type_name.hpp>
#include <lockstep/engine/agent_loop.hpp>
#include <lockstep/engine/bound_methods.hpp>
#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/values/input/reading.hpp>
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
constexpr detail::Method<Pointer> method(std::string_view name) {
  return {name};
}

/// static constexpr auto methods = lockstep::methods(method<&Ant::walk>("walk"));
template <auto... Pointers>
consteval auto methods(detail::Method<Pointers>... all) {
  return detail::distinct(all...);
}

namespace detail {

LOCKSTEP_DEFINE_HOOK(
    ActivateHook, activate, "a lockstep::Self& or nothing",
    (Activate)(on_activate)(onActivate)(OnActivate)(activated)(activates)(ativate)(acivate)(actvate)(actiate)(activte)(activae)(activat)(acitvate)(actviate)(actiavte)(activtae)(activaet)(activete)(actevate)(activiate)(acitivate));
LOCKSTEP_DEFINE_HOOK(EndHook, end, "a lockstep::Self& or nothing",
                     (End)(on_end)(onEnd)(OnEnd)(ended)(ends)(edn)(ned)(endd));

template <class T, const auto& Fields, std::size_t Index>
struct FieldOf {
  static constexpr auto declared = std::get<Index>(Fields);
  using Value = std::remove_cvref_t<decltype(declared.of(std::declval<const T&>()))>;

  static void visit(const void* agents, AgentRun run, auto use) {
    std::size_t i = 0;
    try {
      for (; i < run.count; ++i) use(declared.of(static_cast<const T*>(agents)[i]), i);
    } catch (...) {
      blame(run.address(i), type_name_of<T>());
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
  // A base class of the kernel may add a field. It hashes each change as an event, so that a digest
  // costs nothing for an agent to which nothing happens.
  if constexpr (requires { T::inherited_fields; }) {
    FieldInfo inherited = FieldOf<T, T::inherited_fields, 0>::info();
    inherited.hash = nullptr;
    if (std::ranges::count(all, inherited.name, &FieldInfo::name) == 0) all.push_back(inherited);
  }
  return all;
}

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
    type.fields =
        describe_fields<T>(std::make_index_sequence<std::tuple_size_v<decltype(T::fields)>>());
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
