// The loop that runs agents. Their code is inlined into it, so a simple model is vectorised.
#pragma once

#include <functional>
#include <lockstep/agents/self.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/scheduling/activator.hpp>
#include <lockstep/scheduling/instruction_set.hpp>

namespace lockstep {

/// Calls a method or function on an agent, with its Self if it takes one. Watchers never get one,
/// since a Self can change the run.
template <class T, class Action>
[[gnu::always_inline]] inline void act(Action&& action, T& agent, Self& self) {
  if constexpr (!WatcherAgent<T> && std::invocable<Action, T&, Self&>) {
    std::invoke(action, agent, self);
  } else {
    static_assert(std::invocable<Action, T&>,
                  "an agent's method takes (lockstep::Self&, context...) or nothing, and a "
                  "watcher's nothing");
    std::invoke(action, agent);
  }
}

/// In a long shuffled pass, the CPU cannot guess what the next four agents will need.
template <class T>
[[gnu::always_inline]] inline void prefetch(const Population& population, const AgentRun* now,
                                            auto& action) {
  const Slot slot = now[4].slot;
  Chunk& chunk = population.chunk(slot);
  __builtin_prefetch(&chunk.random(slot));
  __builtin_prefetch(chunk.agent(slot));
  if constexpr (requires { action.prefetch(slot, slot); }) action.prefetch(slot, now[2].slot);
}

/// Acts on the leading runs that are of type T, and returns their number.
template <class T, class Action>
std::size_t run_agents(Simulation& sim, std::span<const AgentRun> runs, Action& action) {
  return compiled_for(sim.instruction_set(), [&]() __attribute__((always_inline)) {
    Simulation& owner = sim;  // A local stays in a register; a capture is loaded for each agent.
    const Population& population = sim.population();
    const std::size_t type_index = population.chunk(runs.front().slot).type_index;
    std::size_t done = 0;
    for (; done < runs.size(); ++done) {
      const AgentRun run = runs[done];
      if (runs.size() > 1024 && done + 4 < runs.size())
        prefetch<T>(population, &runs[done], action);
      Chunk& chunk = population.chunk(run.slot);
      if (chunk.type_index != type_index) break;
      T* const agents = &chunk.agent<T>(run.slot);
      Random* const streams = &chunk.random(run.slot);
      const Life* const lives = &chunk.life(run.slot);
      std::size_t i = 0;
      try {
        for (; i < run.count; ++i) {
          if (chunk.has_dead && lives[i] == Life::dead) continue;
          Self self(owner, run.address(i), run.slot + static_cast<Slot>(i), streams[i], lives[i]);
          act(action, agents[i], self);
        }
      } catch (...) {
        blame(run.address(i), chunk.type.name);
      }
    }
    return done;
  });
}

namespace detail {

/// Hands the leading runs to their type's loop, which it finds in constant time.
template <class... Types, class Action>
auto by_type(Simulation& sim, Action& action) {
  static_assert(sizeof...(Types) <= 256, "an activator covers up to 256 types");
  return [&sim, &action, types = std::array{&type_of<Types>()...},
          guesses = std::array<std::uint8_t, 64>{}](
             const Chunk& chunk, std::span<const AgentRun> runs) mutable -> std::size_t {
    constexpr std::array loops{&run_agents<Types, Action>...};
    std::uint8_t& guess = guesses[chunk.type_index % guesses.size()];
    if (types[guess] != &chunk.type) {
      const auto found = std::ranges::find(types, &chunk.type);
      if (found == types.end()) return 0;
      guess = static_cast<std::uint8_t>(found - types.begin());
    }
    return loops[guess](sim, runs, action);
  };
}

}  // namespace detail

void Activator::pass(Self& scheduler, auto&& handle_leading) {
  const Snapshot players = players_in_order(scheduler);
  pass_over(scheduler.sim, *players, handle_leading);
}

void Activator::pass_over(const Simulation& sim, std::span<const AgentRun> runs,
                          auto&& handle_leading) const {
  while (!runs.empty()) {
    const Chunk& chunk = sim.population().chunk(runs.front().slot);
    const std::size_t handled = handle_leading(chunk, runs);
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
  static_assert((Referenceable<OwnerOf<Methods>> && ...),
                "only a type that declares `fields` can be activated; lockstep::fields() will do");
  if constexpr (sizeof...(Context) == 0) {
    return BoundMethods<Methods...>{};
  } else {
    return WithContext<BoundMethods<Methods...>, Kept<Context>...>{
        {std::forward<Context>(context)...}};
  }
}

}  // namespace detail

template <Referenceable... Types, class Action>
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
