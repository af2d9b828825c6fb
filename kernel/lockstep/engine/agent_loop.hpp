// The loop that runs agents. Their code is inlined into it, so a simple model is vectorised.
#pragma once

#include <lockstep/core/hooks.hpp>
#include <lockstep/engine/agent_concepts.hpp>
#include <lockstep/world/self_base.hpp>

namespace lockstep::detail {

template <class T, class Result>
consteval void require_nothing_lost() {
  static_assert(!std::same_as<Result, T>,
                "only sim.activate_parallel takes a method that returns the agent's next value");
  require_no_procedure<Result>();
}

/// Calls an action on an agent, with a Self if it takes one. Watchers never get one, since a Self
/// can change the run.
template <class T, class Action>
[[gnu::always_inline]] inline void act(Action& action, T& agent, const RunningAgent& running) {
  using Self = SelfFor<T>;
  if constexpr (requires { action.act_on(agent, running); }) {
    action.act_on(agent, running);
  } else if constexpr (!WatcherAgent<T> && std::invocable<Action&, T&, Self&>) {
    require_nothing_lost<T, std::invoke_result_t<Action&, T&, Self&>>();
    Self self(running);
    std::invoke(action, agent, self);
  } else {
    static_assert(std::invocable<Action&, T&> || !WatcherAgent<T>,
                  "a watcher's method takes no arguments: it sees the simulation through sim()");
    static_assert(std::invocable<Action&, T&>,
                  "an activator's action takes the agent, and then a lockstep::Self& or nothing");
    require_nothing_lost<T, std::invoke_result_t<Action&, T&>>();
    std::invoke(action, agent);
  }
}

inline constexpr std::size_t most_cached_runs = 1024;

/// In a long shuffled pass, the CPU cannot guess what the next four agents will need.
[[gnu::always_inline]] inline void prefetch(Population& population, std::span<const AgentRun> runs,
                                            auto& action) {
  if (runs.size() <= 4) return;
  const Slot slot = runs[4].slot;
  Chunk& chunk = population.chunk(slot);
  __builtin_prefetch(&chunk.random(slot));
  __builtin_prefetch(chunk.agent(slot));
  if constexpr (requires { action.prefetch(slot, slot); }) action.prefetch(slot, runs[2].slot);
}

template <class T>
[[gnu::always_inline]] inline void run_neighbours(World& world, Chunk& chunk, AgentRun run,
                                                  auto& action) {
  T* const agents = &chunk.agent<T>(run.slot);
  Random* const streams = &chunk.random(run.slot);
  const SlotState* const states = &chunk.state(run.slot);
  std::size_t i = 0;
  try {
    for (; i < run.count; ++i) {
      if (chunk.has_dead && states[i].life == Life::dead) continue;
      act(action, agents[i],
          {world, run.address(i), run.slot + static_cast<Slot>(i), streams[i], states[i]});
    }
  } catch (...) {
    blame(run.address(i), chunk.type.name);
  }
}

/// Acts on the leading runs that are of type T, and returns their number.
template <class T, class Action>
std::size_t run_agents(World& world, std::span<const AgentRun> runs, Action& action) {
  return compiled_for(world.instruction_set, [&]() __attribute__((always_inline)) {
    World& own = world;  // A local stays in a register; a capture is loaded for each agent.
    const std::size_t type_index = own.population.chunk(runs.front().slot).type_index;
    std::size_t done = 0;
    for (; done < runs.size(); ++done) {
      if (runs.size() > most_cached_runs) prefetch(own.population, runs.subspan(done), action);
      Chunk& chunk = own.population.chunk(runs[done].slot);
      if (chunk.type_index != type_index) break;
      run_neighbours<T>(own, chunk, runs[done], action);
    }
    return done;
  });
}

/// A function that hands the leading runs to their type's loop, and returns how many those were.
template <class... Types>
auto by_type(World& world, auto& action) {
  return [&world, &action, types = std::array{&type_of<Types>()...}](
             Chunk& chunk, std::span<const AgentRun> runs) {
    const auto run_as = [&]<class T>(std::type_identity<T>) -> std::size_t {
      if (sizeof...(Types) == 1 || runs.front().count > 1)
        return run_agents<T>(world, runs, action);
      // Where types alternate, setting the loop up would cost more than the agent.
      if (runs.size() > most_cached_runs) prefetch(world.population, runs, action);
      run_neighbours<T>(world, chunk, runs.front().single(0), action);
      return 1;
    };
    std::size_t handled = 0;
    auto type = types.begin();
    std::ignore =
        ((*type++ == &chunk.type && (handled = run_as(std::type_identity<Types>())) > 0) || ...);
    return handled;
  };
}

}  // namespace lockstep::detail
