// Probes read the agents that play a role, whatever their types, and cannot change them.
#pragma once

#include <lockstep/engine/describe.hpp>
#include <lockstep/engine/selection.hpp>
#include <lockstep/values/numbers/summary.hpp>
#include <string>

namespace lockstep {

/// The base of all probes. A probe of your own derives from it, and reads agents with for_each.
class Probe {
 public:
  /// A frozen probe follows membership only on update().
  explicit Probe(Role role, bool frozen = false) : selection_(role, frozen) {}
  Probe(Probe&&) = default;
  virtual ~Probe() = default;

  void update() { selection_.update(); }

  [[nodiscard]] Role role() const { return selection_.role(); }
  [[nodiscard]] detail::Snapshot runs() const { return selection_.runs(); }
  [[nodiscard]] std::size_t size() const;

  /// Calls `visit(agent)` or `visit(agent, address)`, in order of id, for the players that are of
  /// these types.
  template <detail::Reachable... Types>
  void for_each(auto visit) const {
    const detail::Snapshot players = runs();
    for (const detail::AgentRun run : *players) (visit_run<Types>(run, visit), ...);
  }

  template <detail::Reachable... Types>
  [[nodiscard]] std::size_t count_if(auto holds) const {
    std::size_t count = 0;
    for_each<Types...>([&](const auto& agent) { count += holds(agent) ? 1 : 0; });
    return count;
  }

 protected:
  [[nodiscard]] const detail::Population& population() const { return world().population; }
  [[nodiscard]] const Simulation& sim() const { return world().sim(); }
  [[nodiscard]] const detail::World& world() const { return selection_.world(); }

 private:
  template <class T>
  void visit_run(detail::AgentRun run, auto& visit) const {
    const detail::Chunk& chunk = population().chunk(run.slot);
    if (&chunk.type != &detail::type_of<T>()) return;
    const T* const agents = static_cast<const T*>(chunk.agent(run.slot));
    for (std::size_t i = 0; i < run.count; ++i) {
      // The visitor may have killed it.
      if (chunk.has_dead && chunk.life(run.slot + i) == detail::Life::dead) continue;
      if constexpr (std::invocable<decltype(visit), const T&, Address>) {
        visit(agents[i], run.address(i));
      } else {
        visit(agents[i]);
      }
    }
  }

  detail::Selection selection_;
};

/// Copies a field, chosen by name, into a column. If an agent's type lacks it, a space may have
/// it, and otherwise it is null.
class FieldProbe : public Probe {
 public:
  FieldProbe(Role role, std::string field, bool frozen = false)
      : FieldProbe(role, std::move(field), frozen, false) {}

  [[nodiscard]] const std::string& field() const { return field_; }

  /// The field's type among the role's players or, if none has it, among the model's types.
  [[nodiscard]] ValueType type() const;

  /// Appends the values of these agents. A value that the column cannot store is an error.
  void read(detail::AgentRun run, Column& out) const { read(run, out, true); }

  /// The values that the field's type allows, as text: those of a bool or a named enum, or none.
  [[nodiscard]] std::vector<std::string> choices() const;

  /// The values of all players, in order of id.
  [[nodiscard]] Column values() const;

 protected:
  FieldProbe(Role role, std::string field, bool frozen, bool as_reals);

  void read(detail::AgentRun run, Column& out, bool nulls) const;

 private:
  [[nodiscard]] const detail::FieldInfo* field_of(std::size_t type_index) const;
  [[nodiscard]] std::optional<ValueType> type_in(detail::AgentRun run) const;
  [[noreturn]] void refuse(detail::AgentRun run) const;

  std::string field_;
  bool as_reals_;
  mutable std::vector<const detail::FieldInfo*> by_type_;
};

/// Statistics of a field that is a number or a boolean, of any width, in the types that have it.
class NumericProbe : public FieldProbe {
 public:
  NumericProbe(Role role, std::string field, bool frozen = false)
      : FieldProbe(role, std::move(field), frozen, true) {}

  /// Reads the agents afresh, so ask once if you need several statistics.
  [[nodiscard]] Summary summary() const;

  [[nodiscard]] double min() const { return summary().min; }
  [[nodiscard]] double max() const { return summary().max; }
  [[nodiscard]] double mean() const { return summary().mean; }
  [[nodiscard]] double sd() const { return summary().sd; }
  [[nodiscard]] double sum() const { return summary().sum; }
  [[nodiscard]] std::size_t count() const { return summary().count; }

  /// The players' values in order of id, without those that are null.
  [[nodiscard]] std::vector<double> numbers() const;
  /// Interpolated as R and NumPy do by default. Like the others, these two leave NaNs out.
  [[nodiscard]] double quantile(double probability) const;
  /// From 0, if all are equal, towards 1. A value below 0 is an error.
  [[nodiscard]] double gini() const;

  /// Replaces the contents of a column of reals with the players' values, leaving out the nulls.
  void read_numbers(Column& out) const;
};

}  // namespace lockstep
