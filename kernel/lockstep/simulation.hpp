// One run of a model: its agents, their organisation, the post and the clock.
#pragma once

#include <functional>
#include <lockstep/agents/intervention.hpp>
#include <lockstep/agents/population.hpp>
#include <lockstep/core/actor_trace.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/core/log.hpp>
#include <lockstep/environment/environment.hpp>
#include <lockstep/environment/input_files.hpp>
#include <lockstep/fingerprint/digest.hpp>
#include <lockstep/organisation/organisation.hpp>
#include <lockstep/parallel/workers.hpp>
#include <lockstep/post/post.hpp>
#include <lockstep/scheduling/instruction_set.hpp>
#include <lockstep/scheduling/pacer.hpp>
#include <lockstep/scheduling/scheduler.hpp>
#include <lockstep/tasks/skill.hpp>
#include <lockstep/watching/journal.hpp>
#include <variant>

namespace lockstep {

class Runtime;
class SignalPort;
class Workshop;
template <class P>
class Subject;

/// A number that the model itself reports.
struct Metric {
  using Value = std::variant<std::int64_t, double>;

  Tick tick = 0;
  std::string name;
  Value value;
};

template <class T>
concept IsRole = std::same_as<T, Role>;

class Simulation {
 public:
  explicit Simulation(std::uint64_t seed = 0, InstructionSet widest = InstructionSet::avx512);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  // Groups and roles. Naming one does not make it exist.

  Group group(std::string_view name) {
    require_sole_access();
    return organisation_.group(name);
  }
  Role role(std::string_view group_name, std::string_view name) {
    return organisation_.role(group(group_name), name);
  }

  // Agents. A new one takes its roles, founding or joining their groups, and then its `activate`
  // hook runs. The templates are defined in lifecycle.hpp.

  /// Makes a type's fields known before the run starts. Launching or activating it does too.
  template <Agent T>
  void declare() {
    population_.declare(type_of<T>());
  }

  template <Agent T>
  Address launch(std::string_view name, T agent, IsRole auto... roles);

  template <Agent T>
  Address launch(T agent, IsRole auto... roles) {
    return launch(std::string_view(), std::move(agent), roles...);
  }

  template <Agent T>
  void launch(std::int64_t count, const T& prototype, IsRole auto... roles) {
    for (prepare_launch(count, type_of<T>()); count > 0; --count) launch(prototype, roles...);
  }

  template <Agent T>
  void launch(std::int64_t count, IsRole auto... roles) {
    for (prepare_launch(count, type_of<T>()); count > 0; --count) launch(T{}, roles...);
  }

  /// Runs the agent's `end` hook, then takes it out of its roles and discards its mail.
  Outcome kill(Address agent);

  [[nodiscard]] bool alive(Address agent) const {
    return agent >= outside && population_.find(agent) != no_slot;
  }

  /// The agent, if it is alive and of this type.
  template <detail::Reachable T>
  [[nodiscard]] const T* peek(Address agent) const;

  /// An agent to change, as set-up code may need to. It is an error if there is no such T.
  template <detail::Reachable T>
  T& get(Address agent);

  /// Lets set-up code do what an agent can, such as send a message.
  Self from_outside();
  Random& random();

  /// Sets a field when the clock reaches a tick, before `after_tick` functions and watchers run.
  void intervene(Intervention intervention);

  /// The tick of the first that has not been applied, or `never`.
  [[nodiscard]] Tick next_intervention() const {
    return interventions_.empty() ? never : interventions_.begin()->first;
  }

  // The environment.

  /// sim.add<Grid>("town", {.width = 40, .height = 40}). It lives as long as the simulation.
  template <std::derived_from<Feature> F>
  F& add(std::string name, typename F::Options options = {}) {
    require_sole_access();
    auto feature = std::make_unique<F>(Feature::Origin{*this, in_parallel_pass_, std::move(name)},
                                       std::move(options));
    F& added = *feature;
    environment_.add(std::move(feature));
    return added;
  }

  /// A file's bytes, which are stored with the run.
  const std::string& read_file(const std::string& path) {
    require_sole_access();
    return files_.read(path);
  }

  InputFiles& files() { return files_; }

  // Activators, on the simulation's own scheduler. The templates are defined in pass.hpp.

  /// sim.activate<&Ant::walk>(role), with one method for each type that plays the role.
  /// It gets the context after its Self: parts of the environment, and const copies of all else.
  template <auto... Methods, class... Context>
  Activator& activate(Role role, Schedule schedule = {}, Context&&... context);

  template <auto... Methods, detail::NotASchedule First, class... Rest>
  Activator& activate(Role role, First&& first, Rest&&... rest)
    requires(sizeof...(Methods) > 0)
  {
    return activate<Methods...>(role, Schedule{}, std::forward<First>(first),
                                std::forward<Rest>(rest)...);
  }

  /// sim.activate<Ant, Bee>(role, [](auto& agent, Self& self) { ... })
  template <detail::Reachable... Types, class Action>
  Activator& activate(Role role, Action action, Schedule schedule = {});

  /// The same on several threads, with a ParallelSelf and a const context. A const method that
  /// returns the agent's next value lets others see the old one. In parallel_activator.hpp.
  template <auto... Methods, class... Context>
  Activator& activate_parallel(Role role, Schedule schedule = {}, Context&&... context);

  template <auto... Methods, detail::NotASchedule First, class... Rest>
  Activator& activate_parallel(Role role, First&& first, Rest&&... rest)
    requires(sizeof...(Methods) > 0)
  {
    return activate_parallel<Methods...>(role, Schedule{}, std::forward<First>(first),
                                         std::forward<Rest>(rest)...);
  }

  template <detail::Reachable... Types, class Action>
  Activator& activate_parallel(Role role, Action action, Schedule schedule = {});

  /// How many threads parallel passes use: 1 at first. It changes no result.
  void use_threads(int count) { workers_.set_count(count); }

  Activator& activate(std::string method, Role role, Schedule schedule = {});
  Activator& activate(std::function<void(Simulation&)> function, Schedule schedule = {});
  Scheduler& scheduler() { return scheduler_; }

  /// Launches a watcher, and has its `observe()` called on this schedule. Defined in watcher.hpp.
  template <WatcherAgent T>
  T& watch(T watcher, Schedule schedule = {});

  // Task agents. Their cycle takes its place among the activators when the first skill is named or
  // the first of them is launched.

  template <SkillValue Arguments = Nothing, SkillValue Result = Nothing>
  Skill<Arguments, Result> skill(std::string_view name) {
    return Skill<Arguments, Result>(name_skill(name, codec_of<Arguments>, codec_of<Result>));
  }

  /// A request from the outside world, to be delivered in cycle `at`, which has not yet begun.
  template <class A, class R>
  Receipt request(Tick at, Address to, Skill<A, R> skill, std::type_identity_t<A> arguments = {}) {
    return request(at, to, Request{{&skill.record(), pack(std::move(arguments))}});
  }

  Receipt request(Tick at, Address to, Request request);

  // Signals. Procedures are started through a Self.

  /// Defined in self_procedures.hpp.
  template <SkillValue P = Nothing>
  Subject<P> subject(std::string_view name);

  /// Ticks follow the wall clock, and a signal is processed as it is sent. Call it in the set-up.
  void use_realtime_clock(Pacer::Seconds tick_length);
  [[nodiscard]] bool realtime() const { return journal_.realtime; }

  /// How often procedures may wake in one tick before the run fails as a loop: 5 million at first.
  void allow_wakeups(std::int64_t most);

  /// For other threads, under the real-time clock.
  SignalPort signal_port();

  // What the model says of itself.

  /// Runs after set-up and after each tick, before the watchers. It does not keep the run alive.
  void after_tick(std::function<void(Simulation&)> function);

  template <Number N>
  void report(std::string_view name, N value) {
    if constexpr (std::integral<N>) {
      add_metric({now(), std::string(name), integer_of(value)});
    } else {
      add_metric({now(), std::string(name), static_cast<double>(value)});
    }
  }

  /// The run ends once the present tick is complete.
  void halt() {
    require_sole_access();
    halted_ = true;
  }

  // Running. A RunError leaves the clock at the last whole tick, and the simulation finished.

  /// Throws an InputError if a probe asks for a field that no type of the model declares.
  void check_fields() const;

  /// Ends the set-up, and observes tick 0. The first step() does this if need be.
  void start();

  /// Runs one tick, or jumps to the next that has something due, but not past `limit`.
  /// Returns false if it did neither, because the run is over, at its limit or paused.
  /// Throws a Deadlock if it is over while tasks are pending.
  bool step(Tick limit = never);

  /// Steps as far as it can, and returns the clock.
  Tick run(Tick limit = never);

  /// Gives watchers their last sample, and runs their `end` hooks.
  void finish();

  /// Makes the next step() return false. Safe in a signal handler or on another thread.
  void pause() { pacer_.pause(); }

  /// Lets each tick last at least this long. Zero is as fast as possible.
  void pace(Pacer::Seconds tick_length) { pacer_.set_tick_length(tick_length); }

  // Looking on.

  [[nodiscard]] Tick now() const { return journal_.now; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  /// The first tick from now on in which the model has something to do, or `never`.
  [[nodiscard]] Tick next_due() const;

  /// Whether the model has halted or has nothing more to do.
  [[nodiscard]] bool halted() const { return halted_ || next_due() == never; }

  /// Whether the model has called halt(), so that not even a request would make it go on.
  [[nodiscard]] bool stopped() const { return halted_; }

  /// Null unless the model has skills or task agents.
  [[nodiscard]] const Workshop* tasks() const { return workshop_; }

  /// Null unless the model has procedures or signals.
  [[nodiscard]] const Runtime* procedures() const { return runtime_.get(); }

  [[nodiscard]] bool started() const { return stage_ != Stage::set_up; }

  /// Whether a tick has thrown.
  [[nodiscard]] bool failed() const { return failed_; }

  /// The message of the RunError that the last step threw, or nothing.
  [[nodiscard]] const std::string& error() const { return error_; }

  /// Visits the messages in flight, and the signals that have not been processed.
  void for_each_pending(const std::function<void(const MessageView&)>& visit) const;

  /// Those reported on the way to the present tick from the one before.
  [[nodiscard]] std::span<const Metric> metrics() const { return settled_metrics_; }

  /// Those reported since the last tick ended.
  [[nodiscard]] std::span<const Metric> unsettled_metrics() const { return metrics_; }

  [[nodiscard]] Digest digest() const {
    return digester_.digest(population_, environment_, post_, journal_);
  }
  [[nodiscard]] detail::StateHash state_hash() const {
    return digester_.state(population_, environment_);
  }
  [[nodiscard]] const Population& population() const { return population_; }
  [[nodiscard]] const Organisation& organisation() const { return organisation_; }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] const Post& post() const { return post_; }
  [[nodiscard]] InstructionSet instruction_set() const { return instruction_set_; }

  [[nodiscard]] detail::ActorTrace& actor_trace() const { return actor_trace_; }

  /// Has check_fields() cover this field, or checks it at once if the run has started.
  void expect_field(std::string_view name, bool numeric) const;

  /// Throws in a parallel pass. It comes before all that changes the simulation or its caches.
  void require_sole_access() const {
    if (in_parallel_pass_) [[unlikely]]
      refuse_in_parallel_pass();
  }

  /// Throws if a parallel pass is changing agents of this type.
  void require_steady(const AgentType& type) const {
    if (in_parallel_pass_) [[unlikely]]
      refuse_if_changing(type);
  }

  Log& log() { return log_; }
  [[nodiscard]] const Log& log() const { return log_; }
  void write_log(LogLevel level, std::string_view text) const {
    require_sole_access();
    log_.write(level, now(), outside, text);
  }

 private:
  friend class ParallelActivator;
  friend class ParallelSelf;
  friend class Self;
  friend class Watcher;
  friend class Workshop;

  enum class Stage : std::uint8_t { set_up, between_ticks, in_tick, finished };

  struct Seat {
    Scheduler* scheduler;
    Address agent;
    Slot slot;
  };

  struct Newborn {
    Address address;
    Slot slot;
  };

  void prepare_launch(std::int64_t count, const AgentType& type);
  Newborn settle(std::size_t type_index, std::string_view name);
  Schedule enlist(Watcher& watcher, Address address);
  void enlist(TaskAgent& agent, Newborn newborn);
  Outcome kill(Address agent, Slot slot);
  void come_alive(Newborn agent, std::initializer_list<Role> roles);
  void call_hook(void (*hook)(void*, Self&), Address agent, Slot slot);
  Self self_of(Address agent, Slot slot);

  Runtime& runtime() { return runtime_ ? *runtime_ : make_runtime(); }
  Runtime& make_runtime();
  Workshop& workshop();
  const SkillRecord& name_skill(std::string_view name, const ValueCodec& arguments,
                                const ValueCodec& result);
  void check_for_deadlock();

  [[noreturn]] void refuse_as_absent(Address agent, const AgentType& type) const;
  [[noreturn]] static void refuse_in_parallel_pass();
  void refuse_if_changing(const AgentType& type) const;
  void apply_interventions();
  void add_metric(Metric metric);
  void act();
  void conclude_tick();
  void observe(bool closing);
  void advance(auto work);

  std::uint64_t seed_;
  InstructionSet instruction_set_;
  Log log_;
  mutable detail::ActorTrace actor_trace_;
  Journal journal_;
  InputFiles files_;
  Environment environment_;  // Before the agents, whose destructors may use it.
  Population population_;
  Organisation organisation_{*this, population_, journal_};
  Post post_{population_, journal_};
  Scheduler scheduler_;
  Workshop* workshop_ = nullptr;
  std::unique_ptr<Runtime> runtime_;
  std::vector<Seat> seats_;  // Every scheduler, in order of id.
  std::vector<Newborn> watchers_;
  std::vector<std::function<void(Simulation&)>> after_tick_;
  std::vector<Metric> metrics_;
  std::vector<Metric> settled_metrics_;
  mutable std::vector<std::pair<std::string, bool>> expected_fields_;
  mutable Digester digester_;
  std::multimap<Tick, Intervention> interventions_;
  detail::Workers workers_;
  std::span<const AgentType* const> changed_in_place_;  // By the parallel pass.
  bool in_parallel_pass_ = false;
  Pacer pacer_;
  Address last_agent_{-1};  // The outside world is born first.
  Stage stage_ = Stage::set_up;
  bool halted_ = false;
  bool failed_ = false;
  std::string error_;
};

}  // namespace lockstep
