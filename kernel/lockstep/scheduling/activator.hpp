// An activator is a scheduling policy: it runs the players of a role on a schedule.
#pragma once

#include <functional>
#include <lockstep/organisation/selection.hpp>
#include <lockstep/scheduling/schedule.hpp>
#include <optional>
#include <string>

namespace lockstep {

class Activator {
 public:
  explicit Activator(Role role, Schedule schedule = {});
  explicit Activator(Schedule schedule);
  Activator(Activator&&) = default;
  virtual ~Activator() = default;

  /// Takes one turn. `scheduler` is the agent that holds this activator.
  virtual void execute(Self& scheduler) = 0;

  /// The first tick from `now` on at which there is something to do, or `never`.
  [[nodiscard]] virtual Tick next_turn(Tick now) const { return schedule_.next(now); }

  /// Makes a frozen activator cover the role's present players.
  void update();

  /// Gives up all later turns.
  void stop() { schedule_.to = -1; }

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }

 protected:
  /// One pass: calls `action(agent, self)` or `action(agent)` for each player. `Types` must list
  /// every referenceable type that plays the role. Defined in pass.hpp.
  template <Referenceable... Types>
  void for_each(Self& scheduler, auto&& action);

  /// One pass, as a series of calls that each handle the leading runs that are of one type, and
  /// return their number, or 0 for a type that they cannot handle.
  void pass(Self& scheduler, auto&& handle_leading);

  Snapshot players_in_order(Self& scheduler);
  void pass_over(const Simulation& sim, std::span<const AgentRun> runs,
                 auto&& handle_leading) const;

 private:
  friend class Scheduler;

  static std::vector<AgentRun> singly(std::span<const AgentRun> runs);
  [[noreturn]] void refuse(const AgentType& type) const;

  Schedule schedule_;
  std::optional<Selection> selection_;
  std::shared_ptr<std::vector<AgentRun>> shuffled_;
  Tick last_observed_ = -1;
  bool keeps_to_schedule_ = false;  // It does not override next_turn().
};

/// Calls the method that each player's type has declared under a name.
class NamedActivator : public Activator {
 public:
  NamedActivator(std::string method, Role role, Schedule schedule = {})
      : Activator(role, schedule), method_(std::move(method)) {}

  void execute(Self& scheduler) override;

 private:
  std::string method_;
};

/// Calls one function a turn, for what the model does as a whole.
class FunctionActivator : public Activator {
 public:
  FunctionActivator(std::function<void(Simulation&)> function, Schedule schedule)
      : Activator(schedule), function_(std::move(function)) {}

  void execute(Self& scheduler) override;

 private:
  std::function<void(Simulation&)> function_;
};

}  // namespace lockstep
