// The loop that runs agents. Their code is inlined into it, so a simple model is vectorised.
#pragma once

#include <functional>
#include <lockstep/agents/self.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/scheduling/activator.hpp>
#include <lockstep/scheduling/instruction_set.hpp>

namespace lockstep {

namespace detail {

template <class T, class Result>
consteval void require_nothing_lost() {
  static_assert(!std::same_as<Result, T>,
                "only sim.activate_parallel takes a method that returns the agent's next value");
  static_assert(
      !requires(Result result) { result.await_resume(); },
      "a hook or an activator's method cannot be a procedure: start one with self.spawn()");
}

}  // namespace detail

/// Calls a method or function on an agent, with its Self if it takes one. Watchers never get one,
/// since a Self can change the run.
template <class T, class Action>
[[gnu::always_inline]] inline void act(Action&& action, T& agent, Self& self) {
  if constexpr (!WatcherAgent<T> && std::invocable<Action, T&, Self&>) {
    detail::require_nothing_lost<T, std::invoke_result_t<Action, T&, Self&>>();
    std::invoke(action, agent, self);
  } else {
    static_assert(
        std::invocable<Action, T&>,
        "an agent's method takes a lockstep::Self& and then just the context that its activator "
        "was given, or nothing, and a watcher's nothing");
    detail::require_nothing_lost<T, std::invoke_result_t<Action, T&>>();
    std::invoke(action, agent);
  }
}

namespace detail {

/// In a long shuffled pass, the CPU cannot guess what the next four agents will need.
[[gnu::always_inline]] inline void prefetch(const Population& population,
                                            std::span<const AgentRun> runs, auto& action) {
  if (runs.size() <= 4) return;
  const Slot slot = runs[4].slot;
  Chunk& chunk = population.chunk(slot);
  __builtin_prefetch(&chunk.random(slot));
  __builtin_prefetch(chunk.agent(slot));
  if constexpr (requires { action.prefetch(slot, slot); }) action.prefetch(slot, runs[2].slot);
}

template <class T>
[[gnu::always_inline]] inline void run_neighbours(Simulation& sim, Chunk& chunk, AgentRun run,
                                                  auto& action) {
  T* const agents = &chunk.agent<T>(run.slot);
  Random* const streams = &chunk.random(run.slot);
  const Life* const lives = &chunk.life(run.slot);
  std::size_t i = 0;
  try {
    for (; i < run.count; ++i) {
      if (chunk.has_dead && lives[i] == Life::dead) continue;
      Self self(sim, run.address(i), run.slot + static_cast<Slot>(i), streams[i], lives[i]);
      act(action, agents[i], self);
    }
  } catch (...) {
    blame(run.address(i), chunk.type.name);
  }
}

}  // namespace detail

/// Acts on the leading runs that are of type T, and returns their number.
template <class T, class Action>
std::size_t run_agents(Simulation& sim, std::span<const AgentRun> runs, Action& action) {
  return compiled_for(sim.instruction_set(), [&]() __attribute__((always_inline)) {
    Simulation& owner = sim;  // A local stays in a register; a capture is loaded for each agent.
    const Population& population = sim.population();
    const std::size_t type_index = population.chunk(runs.front().slot).type_index;
    std::size_t done = 0;
    for (; done < runs.size(); ++done) {
      if (runs.size() > 1024) detail::prefetch(population, runs.subspan(done), action);
      Chunk& chunk = population.chunk(runs[done].slot);
      if (chunk.type_index != type_index) break;
      detail::run_neighbours<T>(owner, chunk, runs[done], action);
    }
    return done;
  });
}

namespace detail {

/// Hands the leading runs to their type's loop.
template <class... Types>
auto by_type(Simulation& sim, auto& action) {
  return [&sim, &action, types = std::array{&type_of<Types>()...}](Chunk& chunk,
                                                                   std::span<const AgentRun> runs) {
    const auto run_as = [&]<class T>(std::type_identity<T>) -> std::size_t {
      if (sizeof...(Types) == 1 || runs.front().count > 1) return run_agents<T>(sim, runs, action);
      // Where types alternate, setting the loop up would cost more than the agent.
      if (runs.size() > 1024) prefetch(sim.population(), runs, action);
      run_neighbours<T>(sim, chunk, runs.front().single(0), action);
      return 1;
    };
    std::size_t handled = 0;
    auto type = types.begin();
    std::ignore =
        ((*type++ == &chunk.type && (handled = run_as(std::type_identity<Types>())) > 0) || ...);
    return handled;
  };
}

}  // namespace detail

void Activator::pass(Self& scheduler, auto&& handle_leading) {
  const Snapshot players = players_in_order(scheduler);
  pass_over(scheduler.sim, *players, handle_leading);
}

void Activator::pass_over(const Simulation& sim, std::span<const AgentRun> runs,
                          auto&& handle_leading) const {
  const detail::Acting acting(sim.actor_trace());
  std::vector<AgentRun> singles;
  if (acting.is_traced()) runs = singles = singly(runs);
  while (!runs.empty()) {
    Chunk& chunk = sim.population().chunk(runs.front().slot);
    acting.become(runs.front().first);
    const std::size_t handled = handle_leading(chunk, acting.is_traced() ? runs.first(1) : runs);
    if (handled == 0) refuse(chunk.type);
    runs = runs.subspan(handled);
  }
}

template <Referenceable... Types>
void Activator::for_each(Self& scheduler, auto&& action) {
  static_assert(sizeof...(Types) > 0, "name the types that play the role: for_each<Ant>(...)");
  pass(scheduler, detail::by_type<Types...>(scheduler.sim, action));
}

/// Calls an action, fixed at compile time, on each player.
template <class Action, Referenceable... Types>
class ActionActivator : public Activator {
 public:
  ActionActivator(Action action, Role role, Schedule schedule)
      : Activator(role, schedule), action_(std::move(action)) {}

  void execute(Self& scheduler) override { for_each<Types...>(scheduler, action_); }

 private:
  Action action_;
};

namespace detail {

template <class Member, class Owner>
Owner* owner_of(Member Owner::*);

template <auto Method>
using OwnerOf = std::remove_pointer_t<decltype(owner_of(Method))>;

// Picks the method of each agent's own type.
template <class T, auto Method, auto... Others>
constexpr auto method_for() {
  if constexpr (std::same_as<std::remove_const_t<T>, OwnerOf<Method>> || sizeof...(Others) == 0) {
    return Method;
  } else {
    return method_for<T, Others...>();
  }
}

// Methods as a type, so that the compiler knows which one is called.
template <auto... Methods>
struct BoundMethods {
  template <class T, class... Context>
    requires std::invocable<decltype(method_for<T, Methods...>()), T&, Context&...>
  [[gnu::always_inline]] decltype(auto) operator()(T& agent, Context&... self) const {
    constexpr auto method = method_for<T, Methods...>();
    return (agent.*method)(self...);
  }
};

// A method's further argument. Parts of the environment are referred to, and all else is copied.
template <class T>
using Kept = std::conditional_t<std::derived_from<std::remove_cvref_t<T>, Feature>, T,
                                const std::decay_t<T>>;

template <class Methods, class... Context>
struct WithContext {
  std::tuple<Context...> context;

  [[gnu::always_inline]] void prefetch(Slot later, Slot sooner) const {
    const auto ask = [&](const auto& part) __attribute__((always_inline)) {
      if constexpr (requires { part.prefetch(later, sooner); }) part.prefetch(later, sooner);
    };
    std::apply([&](const auto&... all) __attribute__((always_inline)) { (ask(all), ...); },
               context);
  }

  template <class T, class S>
    requires std::invocable<Methods, T&, S&, Context&...>
  [[gnu::always_inline]] decltype(auto) operator()(T& agent, S& self) const {
    return std::apply(
        [&](auto&... more) __attribute__((always_inline)) -> decltype(auto) {
          return Methods{}(agent, self, more...);
        },
        context);
  }
};

template <auto... Methods, class... Context>
auto bind_methods(Context&&... context) {
  static_assert((Reachable<OwnerOf<Methods>> && ...));
  if constexpr (sizeof...(Context) == 0) {
    return BoundMethods<Methods...>{};
  } else {
    return WithContext<BoundMethods<Methods...>, Kept<Context>...>{
        {std::forward<Context>(context)...}};
  }
}

}  // namespace detail

template <detail::Reachable... Types, class Action>
Activator& Simulation::activate(Role role, Action action, Schedule schedule) {
  static_assert(sizeof...(Types) > 0, "name the types that play the role: activate<Ant>(...)");
  (declare<Types>(), ...);
  schedule.observing = schedule.observing || (WatcherAgent<Types> && ...);
  return scheduler().add(ActionActivator<Action, Types...>(std::move(action), role, schedule));
}

template <auto... Methods, class... Context>
Activator& Simulation::activate(Role role, Schedule schedule, Context&&... context) {
  return activate<detail::OwnerOf<Methods>...>(
      role, detail::bind_methods<Methods...>(std::forward<Context>(context)...), schedule);
}

}  // namespace lockstep
