// Lays records out as bytes for another process of the same program, and reads them back. Each
// value starts at a multiple of eight bytes, so that arrays can be used where they lie.
#pragma once

#include <cstring>
#include <lockstep/schema/values/batch.hpp>
#include <lockstep/schema/values/records.hpp>

namespace lockstep::detail::schema {

/// Calls `visit` with the members of a record, whether it is const or not.
template <class Record>
void with_members(Record& r, auto& visit) {
  using T = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<T, RunInputs>) {
    visit(r.model, r.label, r.seed, r.experiment, r.reproducible, r.params, r.provenance,
          r.replay_of, r.id, r.sweep, r.experiment_file, r.started_at);
  } else if constexpr (std::is_same_v<T, Provenance>) {
    visit(r.lockstep_version, r.git_commit, r.git_dirty, r.build_id, r.compiler, r.compiler_flags,
          r.host, r.command_line, r.libraries, r.working_folder);
  } else if constexpr (std::is_same_v<T, SweepPlace>) {
    visit(r.arm, r.replicate, r.digest, r.study, r.last_try);
  } else if constexpr (std::is_same_v<T, TickDigest>) {
    visit(r.tick, r.digest, r.parts);
  } else if constexpr (std::is_same_v<T, Failure>) {
    visit(r.kind, r.message);
  } else if constexpr (std::is_same_v<T, TableLayout>) {
    visit(r.name, r.columns, r.destination);
  } else if constexpr (std::is_same_v<T, ColumnLayout>) {
    visit(r.name, r.type);
  } else {
    visit(r.first, r.second);
  }
}

constexpr std::size_t padded(std::size_t size) { return (size + 7) / 8 * 8; }

class Packer {
 public:
  explicit Packer(std::string& bytes) : bytes_(bytes) {}

  void operator()(const auto&... values) { (put(values), ...); }

 private:
  void put_bytes(const void* data, std::size_t size) {
    if (size > 0) bytes_.append(static_cast<const char*>(data), size).resize(padded(bytes_.size()));
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      put_bytes(&value, sizeof value);
    } else {
      with_members(value, *this);
    }
  }

  template <class T>
  void put(const std::span<const T>& items) {
    put(items.size());
    put_bytes(items.data(), items.size_bytes());
  }

  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  void put(const std::string& text) { put(std::span<const char>(text)); }
  void put(std::monostate /*null*/) {}

  void put(const Value& value) {
    put(value.index());
    std::visit([&](const auto& held) { put(held); }, value);
  }

  std::string& bytes_;
};

/// Spans point into the bytes.
class Unpacker {
 public:
  explicit Unpacker(const char* bytes) : next_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }

 private:
  const char* skip(std::size_t size) { return std::exchange(next_, next_ + padded(size)); }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      std::memcpy(&value, skip(sizeof value), sizeof value);
    } else {
      with_members(value, *this);
    }
  }

  template <class T>
  void get(std::span<const T>& items) {
    const auto count = take<std::size_t>();
    items = {reinterpret_cast<const T*>(skip(count * sizeof(T))), count};
  }

  template <class T>
  void get(std::vector<T>& items) {
    items.resize(take<std::size_t>());
    for (T& item : items) get(item);
  }

  template <class T>
  void get(std::optional<T>& value) {
    if (take<bool>()) value = take<T>();
  }

  void get(std::string& text) {
    const auto letters = take<std::span<const char>>();
    text.assign(letters.data(), letters.size());
  }

  void get(Value& value) {
    const auto index = take<std::size_t>();
    if (index == 1) value = take<std::int64_t>();
    if (index == 2) value = take<double>();
    if (index == 3) value = take<std::string>();
  }

  const char* next_;
};

}  // namespace lockstep::detail::schema
