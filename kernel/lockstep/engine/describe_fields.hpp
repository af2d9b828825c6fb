// Makes the functions that read, hash and write each field of an agent's type, a run at a time.
#pragma once

#include <algorithm>
#include <lockstep/core/errors.hpp>
#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/values/fields/leaves.hpp>
#include <lockstep/values/input/reading.hpp>
#include <lockstep/world/agents/agent_type.hpp>

namespace lockstep::detail {

template <class T, class Path>
struct FieldOf {
  using Value = ValueAt<Path, T>;
  using Plain = Unwrapped<Value>;

  static void visit(const void* agents, AgentRun run, auto use) {
    std::size_t i = 0;
    try {
      for (; i < run.count; ++i) use(Path::of(static_cast<const T*>(agents)[i]), i);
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
    if constexpr (Optional<Value>) {
      visit(agents, run,
            [&](const Value& value, std::size_t) { out.add(std::optional<double>(value)); });
    } else {
      fill(agents, run, out.reals, [](Value value) { return static_cast<double>(value); });
    }
  }

  static void read(const void* agents, AgentRun run, Column& out) {
    if constexpr (std::floating_point<Value>) {
      read_as_reals(agents, run, out);
    } else if constexpr (storage_of(value_type_of<Value>()) == Storage::integers) {
      fill(agents, run, out.integers, [](Value value) { return integer_of(value); });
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
    FieldInfo info{Path::name(), value_type_of<Plain>(), read, nullptr, hash};
    if constexpr (NamedEnum<Plain>) info.choices = names_of<Plain>();
    if constexpr (std::same_as<Plain, bool>) info.choices = {"false", "true"};
    if constexpr (Number<Plain>) info.read_as_reals = read_as_reals;
    if constexpr (requires(T& agent, Value value) { Path::place_in(agent) = std::move(value); } &&
                  Readable<Value>) {
      info.write = [](void* agent, const Input& value) {
        if (value.is_null() && !Optional<Value>) value.refuse("cannot be null");
        auto given = read_field_value<Value>(value);
        if (agent != nullptr) Path::place_in(*static_cast<T*>(agent)) = std::move(given);
      };
    }
    return info;
  }
};

template <class T>
std::vector<FieldInfo> describe_fields() {
  std::vector<FieldInfo> all;
  const auto has = [&](const std::string& name) {
    return std::ranges::count(all, name, &FieldInfo::name) > 0;
  };
  for_each_leaf<T>([&]<class Path>(Path) {
    if (has(Path::name())) {
      throw std::logic_error(std::string(type_name_of<T>()) + " has two fields called " +
                             Path::name());
    }
    all.push_back(FieldOf<T, Path>::info());
  });
  // A base class of the kernel may add a field. It hashes each change as an event, so that a digest
  // costs nothing for an agent to which nothing happens.
  if constexpr (requires { T::inherited_fields; }) {
    for_each_leaf<T, T::inherited_fields>([&]<class Path>(Path) {
      if (!has(Path::name())) all.emplace_back(FieldOf<T, Path>::info()).hash = nullptr;
    });
  }
  return all;
}

}  // namespace lockstep::detail
