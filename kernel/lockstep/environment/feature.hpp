// A feature is a named part of the environment: a space, a layer or the model's own state. It shows
// itself as a table, through which it is recorded and compared.
#pragma once

#include <lockstep/fields/column.hpp>
#include <lockstep/fingerprint/hasher.hpp>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

class Simulation;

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
    const bool& in_parallel_pass;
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

  /// Comes before each change.
  void require_sole_access() const {
    if (origin_.in_parallel_pass) [[unlikely]]
      refuse_change();
  }

 private:
  [[noreturn]] void refuse_change() const;

  Origin origin_;
};

}  // namespace lockstep
