// Runs the players of a role on several threads, with the same results on any number of them.
#pragma once

#include <lockstep/engine/action_activator.hpp>
#include <lockstep/styles/parallel/parallel_self.hpp>

namespace lockstep::detail {

class ParallelActivator : public Activator {
 public:
  /// `changed_in_place` has an entry for each type: null if the pass returns its next values.
  ParallelActivator(Role role, Schedule schedule, std::vector<const AgentType*> changed_in_place);

  void execute(Self& scheduler) final;

 private:
  virtual void run(World& world, Lane& lane) = 0;

  void divide(const Snapshot& players, int threads);
  void on_all_lanes(World& world, const std::function<void(Lane&)>& work);
  static void apply(World& world, Effects& effects);

  std::vector<const AgentType*> changed_in_place_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  Snapshot divided_;
  int divided_among_ = 0;
};

/// An action that takes an agent as it was, and returns it as it will be.
template <class Action, class T>
concept ReturnsNext = std::same_as<std::invoke_result_t<const Action&, T&, ParallelSelf&>, T>;

template <class Action, Referenceable... Types>
class ParallelActionActivator : public ParallelActivator {
 public:
  static_assert(
      (std::invocable<const Action&, Types&, ParallelSelf&> && ...),
      "a parallel action takes the agent and a lockstep::ParallelSelf&, and is not mutable");

  ParallelActionActivator(Action action, Role role, Schedule schedule)
      : ParallelActivator(role, schedule,
                          {(ReturnsNext<Action, Types> ? nullptr : &type_of<Types>())...}),
        action_(std::move(action)) {
    require_agent_by_reference<Action, ParallelSelf, Types...>();
  }

 private:
  struct InLane {
    const Action& action;
    Lane& lane;

    template <class T>
    [[gnu::always_inline]] void act_on(T& agent, const RunningAgent& running) const {
      ParallelSelf self(running, lane);
      if constexpr (ReturnsNext<Action, T>) {
        static_assert(std::invocable<const Action&, const T&, ParallelSelf&>,
                      "a method that returns the agent's next value must be const");
        auto update = [&agent, next = std::invoke(action, std::as_const(agent), self)](
                          SelfBase&) mutable { agent = std::move(next); };
        lane.updates.add<SelfBase>(running.address, running.slot, std::move(update));
      } else {
        static_assert(std::is_void_v<std::invoke_result_t<const Action&, T&, ParallelSelf&>>,
                      "a parallel method returns nothing, or the agent's next value");
        std::invoke(action, agent, self);
      }
    }
  };

  void run(World& world, Lane& lane) override {
    const InLane action{action_, lane};
    pass_over(lane.runs, by_type<Types...>(world, action));
  }

  Action action_;
};

}  // namespace lockstep::detail
