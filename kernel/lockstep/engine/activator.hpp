// An activator is a scheduling policy: it runs the players of a role on a schedule.
#pragma once

#include <lockstep/engine/agent_loop.hpp>
#include <lockstep/engine/schedule.hpp>
#include <lockstep/engine/selection.hpp>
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
  /// every referenceable type that plays the role.
  template <detail::Referenceable... Types>
  void for_each(const detail::SelfBase& scheduler, auto&& action) {
    static_assert(sizeof...(Types) > 0, "name the types that play the role: for_each<Ant>(...)");
    pass(scheduler, detail::by_type<Types...>(selection().world(), action));
  }

  /// One pass, as a series of calls. Each handles the leading runs that are of one type, and
  /// returns their number, or 0 for a type that it cannot handle.
  void pass(const detail::SelfBase& scheduler, auto&& handle_leading) {
    const detail::Snapshot runs = players_in_order(scheduler);
    pass_over(*runs, handle_leading);
    if (!schedule_.observing && selection_->role_has_watchers()) [[unlikely]]
      pass_over_watchers(handle_leading);
  }

  void pass_over(std::span<const detail::AgentRun> runs, auto&& handle_leading) {
    detail::World& world = selection_->world();
    const detail::Acting acting(world.actor_trace);
    std::vector<detail::AgentRun> singles;
    if (acting.is_traced()) runs = singles = singly(runs);
    while (!runs.empty()) {
      detail::Chunk& chunk = world.population.chunk(runs.front().slot);
      acting.become(runs.front().first);
      const std::size_t handled = handle_leading(chunk, acting.is_traced() ? runs.first(1) : runs);
      if (handled == 0) refuse(chunk.type);
      runs = runs.subspan(handled);
    }
  }

  detail::Selection& selection();
  /// In order of id.
  detail::Snapshot players();
  detail::Snapshot players_in_order(const detail::SelfBase& scheduler);

 private:
  friend class Scheduler;

  using Handler = std::function<std::size_t(detail::Chunk&, std::span<const detail::AgentRun>)>;

  /// Runs those of the role's watchers that it can handle.
  void pass_over_watchers(const Handler& handle_leading);
  /// Why it has run none of its role's players, if that is likely a mistake.
  [[nodiscard]] std::string remark() const;
  static std::vector<detail::AgentRun> singly(std::span<const detail::AgentRun> runs);
  [[noreturn]] void refuse(const detail::AgentType& type) const;

  Schedule schedule_;
  std::optional<detail::Selection> selection_;
  std::shared_ptr<std::vector<detail::AgentRun>> shuffled_;
  Tick last_observed_ = -1;
  bool has_run_anyone_ = false;
  bool keeps_to_schedule_ = false;  // It does not override next_turn().
};

}  // namespace lockstep
