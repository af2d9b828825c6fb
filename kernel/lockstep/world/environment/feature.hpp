// A feature is a named part of the environment: a space, a layer or the model's own state. It shows
// itself as a table, through which it is recorded and compared.
#pragma once

#include <lockstep/values/fields/column.hpp>
#include <lockstep/values/fields/hasher.hpp>
#include <lockstep/world/common/gate.hpp>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

class Simulation;

namespace detail {
class World;
}  // namespace detail

class Feature {
 public:
  struct Attribute {
    std::string name;
    ValueType type;
    bool is_key = false;  ///< Keys come first. They are integers, and rows ascend by them.
  };

  /// What sim.add() gives to a feature's constructor, before its Options.
  struct Origin {
    const Simulation& sim;
    const detail::World& world;
    detail::Gate& gate;
    std::string name;
  };

  explicit Feature(Origin origin) : origin_(std::move(origin)) {}
  Feature(const Feature&) = delete;
  Feature& operator=(const Feature&) = delete;
  virtual ~Feature() = default;

  [[nodiscard]] const std::string& name() const { return origin_.name; }

  [[nodiscard]] virtual std::vector<Attribute> columns() const = 0;
  /// Appends every row to these columns.
  virtual void read(std::span<Column> out) const = 0;
  /// Adds all that read() would give.
  virtual void hash(Hasher& hasher) const = 0;

  /// Every row, in columns of its own.
  [[nodiscard]] std::vector<Column> table() const;

 protected:
  [[nodiscard]] const Simulation& sim() const { return origin_.sim; }
  [[nodiscard]] const detail::World& world() const { return origin_.world; }

  /// Comes before a change. It throws in a parallel pass and in a watcher.
  void require_sole_access() const {
    if (!origin_.gate.is_open()) [[unlikely]]
      origin_.gate.require_open(label_);
  }

  /// Comes before handing out a non-const reference, which a watcher may use only to read.
  void lend(const void* value, auto hash_of_value) const {
    if (!origin_.gate.is_open()) [[unlikely]]
      origin_.gate.lend(label_, value, hash_of_value);
  }
  /// The same, for all of the feature's values.
  void lend_all() const {
    lend(this, [this] { return whole_hash(); });
  }

 private:
  [[nodiscard]] std::uint64_t whole_hash() const;

  Origin origin_;
  std::string label_ = "'" + name() + "'";
};

}  // namespace lockstep
