// Probes read the agents that play a role, whatever their types, and cannot change them.
#pragma once

#include <lockstep/numbers/summary.hpp>
#include <lockstep/organisation/selection.hpp>
#include <lockstep/simulation.hpp>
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
  [[nodiscard]] Snapshot runs() const { return selection_.runs(); }
  [[nodiscard]] std::size_t size() const;

  /// Calls `visit(agent)` or `visit(agent, address)`, in order of id, for the players that are of
  /// these types.
  template <detail::Reachable... Types>
  void for_each(auto visit) const {
    const Snapshot players = runs();
    for (const AgentRun run : *players) (visit_run<Types>(run, visit), ...);
  }

  template <detail::Reachable... Types>
  [[nodiscard]] std::size_t count_if(auto holds) const {
    std::size_t count = 0;
    for_each<Types...>([&](const auto& agent) { count += holds(agent) ? 1 : 0; });
    return count;
  }

 protected:
  [[nodiscard]] const Population& population() const { return selection_.sim().population(); }
  [[nodiscard]] const Simulation& sim() const { return selection_.sim(); }

 private:
  template <class T>
  void visit_run(AgentRun run, auto& visit) const {
    const Chunk& chunk = population().chunk(run.slot);
    if (&chunk.type != &type_of<T>()) return;
    const T* const agents = static_cast<const T*>(chunk.agent(run.slot));
    for (std::size_t i = 0; i < run.count; ++i) {
      if constexpr (std::invocable<decltype(visit), const T&, Address>) {
        visit(agents[i], run.address(i));
      } else {
        visit(agents[i]);
      }
    }
  }

  Selection selection_;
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
  void read(AgentRun run, Column& out) const { read(run, out, true); }

  /// The values that the field's type allows, as text: those of a bool or a named enum, or none.
  [[nodiscard]] std::vector<std::string> choices() const;

  /// The values of all players, in order of id.
  [[nodiscard]] Column values() const;

 protected:
  FieldProbe(Role role, std::string field, bool frozen, bool as_reals);

  void read(AgentRun run, Column& out, bool nulls) const;

 private:
  [[nodiscard]] const FieldInfo* field_of(std::size_t type_index) const;
  [[nodiscard]] std::optional<ValueType> type_in(AgentRun run) const;
  [[noreturn]] void refuse(AgentRun run) const;

  std::string field_;
  bool as_reals_;
  mutable std::vector<const FieldInfo*> by_type_;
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

  /// Replaces the contents of a column of reals with the players' values, leaving out the nulls.
  void read_numbers(Column& out) const;
};

/// Throws an InputError unless one of the model's types or spaces has the field.
void require_field(const Simulation& sim, std::string_view name, bool numeric);

}  // namespace lockstep
