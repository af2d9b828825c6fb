// Runs the players of a role on several threads, with the same results on any number of them.
#pragma once

#include <lockstep/parallel/parallel_self.hpp>
#include <lockstep/scheduling/pass.hpp>

namespace lockstep {

class ParallelActivator : public Activator {
 public:
  ParallelActivator(Role role, Schedule schedule, std::vector<const AgentType*> changed_in_place);

  void execute(Self& scheduler) final;

 protected:
  using Lane = detail::Lane;

 private:
  virtual void run(Simulation& sim, Lane& lane) const = 0;

  void divide(const Snapshot& players, int threads);
  void on_all_lanes(Simulation& sim, const std::function<void(Lane&)>& work);
  static void apply(Simulation& sim, detail::Effects& effects);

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
  static_assert((std::invocable<const Action&, Types&, ParallelSelf&> && ...),
                "a parallel method takes a lockstep::ParallelSelf& and then just the context that "
                "its activator was given, as const");

  ParallelActionActivator(Action action, Role role, Schedule schedule)
      : ParallelActivator(role, schedule,
                          {(ReturnsNext<Action, Types> ? nullptr : &type_of<Types>())...}),
        action_(std::move(action)) {}

 private:
  void run(Simulation& sim, Lane& lane) const override {
    const auto act = [&]<class T>(T& agent, Self& self) __attribute__((always_inline)) {
      ParallelSelf confined(self, lane);
      if constexpr (ReturnsNext<Action, T>) {
        static_assert(std::invocable<const Action&, const T&, ParallelSelf&>,
                      "a method that returns the agent's next value must be const");
        auto update = [&agent, next = std::invoke(action_, std::as_const(agent), confined)](
                          Self&) mutable { agent = std::move(next); };
        lane.updates.add(self.address, confined.slot_, std::move(update));
      } else {
        static_assert(std::is_void_v<std::invoke_result_t<const Action&, T&, ParallelSelf&>>,
                      "a parallel method returns nothing, or the agent's next value");
        std::invoke(action_, agent, confined);
      }
    };
    pass_over(sim, lane.runs, detail::by_type<Types...>(sim, act));
  }

  Action action_;
};

template <detail::Reachable... Types, class Action>
Activator& Simulation::activate_parallel(Role role, Action action, Schedule schedule) {
  static_assert(sizeof...(Types) > 0, "name the types that play the role");
  (declare<Types>(), ...);
  return scheduler().add(
      ParallelActionActivator<Action, Types...>(std::move(action), role, schedule));
}

template <auto... Methods, class... Context>
Activator& Simulation::activate_parallel(Role role, Schedule schedule, Context&&... context) {
  return activate_parallel<detail::OwnerOf<Methods>...>(
      role, detail::bind_methods<Methods...>(std::as_const(context)...), schedule);
}

}  // namespace lockstep
