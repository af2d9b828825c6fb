// The state of one simulation: its agents and all that they share. It does not know when anything
// runs. Const is deep, so code that is given a const World can change nothing in it.
#pragma once

#include <lockstep/core/actor_trace.hpp>
#include <lockstep/core/instruction_set.hpp>
#include <lockstep/core/transient_stack.hpp>
#include <lockstep/core/workers.hpp>
#include <lockstep/values/fields/logging.hpp>
#include <lockstep/values/input/input_files.hpp>
#include <lockstep/world/environment/environment.hpp>
#include <lockstep/world/metrics.hpp>
#include <lockstep/world/organisation/organisation.hpp>
#include <lockstep/world/post/post.hpp>

namespace lockstep::detail {

class World {
 public:
  struct Newborn {
    Address address;
    Slot slot;
  };

  /// The simulation is only passed on to the model's code.
  World(Simulation& sim, std::uint64_t seed, InstructionSet instruction_set)
      : seed(seed), instruction_set(instruction_set), population(seed), sim_(sim) {
    parts.add(organisation);
    parts.add(post);
    parts.add(metrics);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const std::uint64_t seed;
  const InstructionSet instruction_set;
  Workers workers;
  Journal journal;
  Log log;
  ActorTrace actor_trace;
  TransientStack transient_stack;
  InputFiles files;
  Parts parts;
  Metrics metrics;
  Environment environment;
  Organisation organisation{*this, population, journal};
  Post post{population, journal};
  Population population;  // The last, because agents' destructors may use the others.

  /// The types that the running parallel pass changes in place.
  std::span<const AgentType* const> changed_in_place;

  Simulation& sim() { return sim_; }
  [[nodiscard]] const Simulation& sim() const { return sim_; }
  [[nodiscard]] Tick now() const { return journal.now; }

  void hash_events(Digest& digest) const;

  // Births and deaths.

  /// Gives an id to the agent that has been constructed in the population's vacancy for its type.
  Newborn add_agent(std::size_t type_index, std::string_view name);
  /// Gives it its roles, calls `place(agent)`, and runs its `activate` hook. If one of these
  /// throws, it dies without `end`.
  void come_alive(Newborn agent, std::span<const Role> roles, auto place) {
    try {
      take_roles(agent, roles);
      const Chunk& chunk = population.chunk(agent.slot);
      if (chunk.life(agent.slot) == Life::alive) place(AgentRef(agent.address, agent.slot));
      if (chunk.type.activate != nullptr) call_hook(chunk.type.activate, agent.address, agent.slot);
    } catch (...) {
      abort_birth(agent);
      throw;
    }
  }
  /// Runs the agent's `end` hook, and takes it out of every part even if that throws.
  Outcome kill(Address agent, Slot slot);
  Outcome kill(Address agent);
  /// Runs the watchers' `end` hooks.
  void end_watchers();

  [[nodiscard]] bool alive(Address agent) const {
    return agent >= outside && population.find(agent) != no_slot;
  }
  [[nodiscard]] bool was_born(Address agent) const { return agent <= last_agent_; }

  // Running the model's code.

  RunningAgent running(Address agent, Slot slot) {
    Chunk& chunk = population.chunk(slot);
    return {*this, agent, slot, chunk.random(slot), chunk.state(slot)};
  }

  /// Does the work, and names the agent in what it throws.
  void act_as(Address agent, Slot slot, auto work) {
    const Acting acting(actor_trace, agent);
    try {
      work(running(agent, slot));
    } catch (...) {
      blame(agent, population.chunk(slot).type.name);
    }
  }

  /// Throws if a parallel pass is changing agents of this type.
  void require_steady(const AgentType& type) const {
    if (journal.gate.is_parallel()) [[unlikely]]
      refuse_if_changing(type);
  }

  void write_log(LogLevel level, Address author, std::string_view text) const {
    journal.gate.require_one_thread();
    log.write(level, now(), author, text);
  }

  // Fields by name.

  /// Throws an InputError unless one of the model's types or spaces has the field.
  void require_field(std::string_view name, bool numeric) const;
  /// The same, but put off until check_fields() while the model may yet declare the field.
  void expect_field(std::string_view name, bool numeric) const;
  void check_fields() const;
  bool is_set_up = false;

 private:
  void take_roles(Newborn agent, std::span<const Role> roles);
  void abort_birth(Newborn agent);
  void call_hook(AgentCall hook, Address agent, Slot slot);
  void remove(Address agent, Slot slot);
  void refuse_if_changing(const AgentType& type) const;

  Simulation& sim_;
  Listeners<PopulationListener> listeners_ = journal.listeners<PopulationListener>();
  Hasher births_;
  Hasher deaths_;
  std::vector<Newborn> watchers_;
  Address last_agent_{-1};  // The outside world is born first.
  mutable std::vector<std::pair<std::string, bool>> expected_fields_;
};

}  // namespace lockstep::detail
