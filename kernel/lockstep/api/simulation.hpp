// One run of a model, as the model and its host see it. This class only passes calls on: to the
// engine, to the world, and to the agent styles. Each change goes through engine(), which refuses
// it in a watcher or a parallel pass.
#pragma once

#include <lockstep/engine/engine.hpp>
#include <lockstep/styles/parallel/parallel_activator.hpp>
#include <lockstep/styles/procedures/runtime.hpp>
#include <lockstep/styles/tasks/task_scheduler.hpp>
#include <lockstep/world/digester.hpp>

namespace lockstep {

class Simulation {
 public:
  using Seconds = detail::Pacer::Seconds;

  explicit Simulation(std::uint64_t seed = 0,
                      detail::InstructionSet widest = detail::InstructionSet::avx512);

  // Groups and roles. Naming one does not make it exist.

  Group group(std::string_view name) {
    world().journal.gate.require_one_thread();
    return engine_.world.organisation.group(name);
  }
  Role role(std::string_view group_name, std::string_view name) {
    return engine_.world.organisation.role(group(group_name), name);
  }

  /// A role that is named after a type: `worker_bee` for WorkerBee. The first is the type's own.
  template <detail::Agent T>
  Role role(std::string_view group_name) {
    declare<T>();
    const Role named = role(group_name, detail::snake_case(detail::type_name_of<T>()));
    own_roles_.try_emplace(&detail::type_of<T>(), named);
    return named;
  }

  /// The type's own role.
  template <detail::Agent T>
  Role role() {
    return own_role_or<T>("model");
  }

  /// The same. If the type has none yet, it is made in this group.
  template <detail::Agent T>
  Role own_role_or(std::string_view group_name) {
    const auto own = own_roles_.find(&detail::type_of<T>());
    return own != own_roles_.end() ? own->second : role<T>(group_name);
  }

  // Agents. A new one takes its roles, founding or joining their groups, and then its `activate`
  // hook runs.

  /// Makes a type's fields known before the run starts. Launching or activating it does too.
  template <detail::Agent T>
  void declare() {
    engine().world.population.declare(detail::type_of<T>());
  }

  template <detail::Agent T>
  Address launch(std::string_view name, T agent, detail::IsRole auto... roles) {
    return launch_in_window(name, std::move(agent), {roles...}, {});
  }

  template <detail::Agent T>
  Address launch(T agent, detail::IsRole auto... roles) {
    static_assert(!detail::WatcherAgent<T> || sizeof...(roles) > 0 ||
                      !detail::ObserveHook::fits<T> || detail::ActivateHook::fits<T>,
                  "nothing would call this watcher's observe(): give it to sim.watch()");
    return launch_in_window({}, std::move(agent), {roles...}, {});
  }

  template <detail::Agent T>
  void launch(std::int64_t count, const T& prototype, detail::IsRole auto... roles) {
    engine().prepare_launch(count, detail::type_of<T>());
    for (; count > 0; --count) launch(prototype, roles...);
  }

  template <detail::Agent T>
  void launch(std::int64_t count, detail::IsRole auto... roles) {
    engine().prepare_launch(count, detail::type_of<T>());
    for (; count > 0; --count) launch(T{}, roles...);
  }

  /// For spaces: `place(newborn)` runs before the agent's `activate` hook.
  template <detail::Agent T>
  Address launch_placed(T agent, std::span<const Role> roles, auto place) {
    return engine().launch({}, std::move(agent), roles, {}, place);
  }

  /// Runs the agent's `end` hook, then takes it out of its roles and discards its mail.
  Outcome kill(Address agent) { return engine().world.kill(agent); }
  [[nodiscard]] bool alive(Address agent) const { return world().alive(agent); }

  /// The agent, if it is alive and of this type.
  template <detail::Reachable T>
  [[nodiscard]] const T* peek(Address agent) const {
    return detail::peek<T>(world(), agent);
  }

  /// An agent to change, as set-up code may need to. It is an error if there is no such T.
  template <detail::Reachable T>
  T& get(Address agent) {
    return *static_cast<T*>(engine().get(agent, detail::type_of<T>()));
  }

  /// Lets set-up code do what an agent can, such as send a message.
  Self from_outside();
  Random& random() { return engine().world.running(outside, detail::outside_slot).stream; }

  /// Sets a field when the clock reaches a tick, before `after_tick` functions and watchers run.
  void intervene(Intervention intervention) { engine().interventions.add(std::move(intervention)); }

  // The environment.

  /// sim.add<Grid>("town", {.width = 40, .height = 40}). It lives as long as the simulation.
  template <std::derived_from<Feature> F>
  F& add(std::string name, typename F::Options options = {}) {
    detail::World& world = engine().world;
    auto feature = std::make_unique<F>(
        Feature::Origin{*this, world, world.journal.gate, std::move(name)}, std::move(options));
    F& added = *feature;
    world.environment.add(std::move(feature));
    if constexpr (std::derived_from<F, detail::Part>) world.parts.add(added);
    return added;
  }

  /// A file's bytes, which are stored with the run.
  const std::string& read_file(const std::string& path) { return files().read(path); }

  // Activators, on the simulation's own scheduler.

  /// sim.activate<&Ant::walk>(role), with one method for each type that plays the role.
  /// It gets the context after its Self: parts of the environment, and const copies of all else.
  template <auto... Methods, class... Context>
  Activator& activate(Role role, Schedule schedule = {}, Context&&... context) {
    return activate<detail::OwnerOf<Methods>...>(
        role, detail::bind_methods<Self, Methods...>(std::forward<Context>(context)...), schedule);
  }

  template <auto... Methods, detail::NotASchedule First, class... Rest>
  Activator& activate(Role role, First&& first, Rest&&... rest)
    requires(sizeof...(Methods) > 0)
  {
    return activate<Methods...>(role, Schedule{}, std::forward<First>(first),
                                std::forward<Rest>(rest)...);
  }

  /// sim.activate<Ant, Bee>(role, [](auto& agent, Self& self) { ... })
  template <detail::Reachable... Types, class Action>
  Activator& activate(Role role, Action action, Schedule schedule = {}) {
    static_assert(sizeof...(Types) > 0, "name the types that play the role: activate<Ant>(...)");
    (declare<Types>(), ...);
    schedule.observing = schedule.observing || (detail::WatcherAgent<Types> && ...);
    return scheduler().add(
        detail::ActionActivator<Action, Types...>(std::move(action), role, schedule));
  }

  template <detail::Reachable... Types, class Action>
    requires(sizeof...(Types) > 0)
  Activator& activate(Role role, Schedule schedule, Action action) {
    return activate<Types...>(role, std::move(action), schedule);
  }

  /// The same on several threads, with a ParallelSelf and a const context. A const method that
  /// returns the agent's next value lets others see the old one.
  template <auto... Methods, class... Context>
  Activator& activate_parallel(Role role, Schedule schedule = {}, Context&&... context) {
    return activate_parallel<detail::OwnerOf<Methods>...>(
        role, detail::bind_methods<ParallelSelf, Methods...>(std::as_const(context)...), schedule);
  }

  template <auto... Methods, detail::NotASchedule First, class... Rest>
  Activator& activate_parallel(Role role, First&& first, Rest&&... rest)
    requires(sizeof...(Methods) > 0)
  {
    return activate_parallel<Methods...>(role, Schedule{}, std::forward<First>(first),
                                         std::forward<Rest>(rest)...);
  }

  template <detail::Reachable... Types, class Action>
  Activator& activate_parallel(Role role, Action action, Schedule schedule = {}) {
    static_assert(sizeof...(Types) > 0, "name the types that play the role");
    (declare<Types>(), ...);
    return scheduler().add(
        detail::ParallelActionActivator<Action, Types...>(std::move(action), role, schedule));
  }

  template <detail::Reachable... Types, class Action>
    requires(sizeof...(Types) > 0)
  Activator& activate_parallel(Role role, Schedule schedule, Action action) {
    return activate_parallel<Types...>(role, std::move(action), schedule);
  }

  /// How many threads parallel passes use: 1 at first. It changes no result.
  void use_threads(int count) { engine().world.workers.set_count(count); }

  Activator& activate(std::string method, Role role, Schedule schedule = {});
  template <std::invocable<Simulation&> Function>
  Activator& activate(Function function, Schedule schedule = {}) {
    detail::require_no_procedure<std::invoke_result_t<Function&, Simulation&>>();
    return engine().activate(std::move(function), schedule);
  }
  Scheduler& scheduler() { return engine().scheduler(); }

  /// Launches a watcher, and has its `observe()` called on this schedule.
  template <detail::WatcherAgent T>
  T& watch(T watcher, Schedule schedule = {}) {
    static_assert(!detail::ObserveHook::fits<T, Self> || detail::ObserveHook::fits<T>,
                  "a watcher's method takes no arguments: it sees the simulation through sim()");
    detail::World& world = engine().world;
    const Role role = world.organisation.private_role();
    const detail::Slot slot =
        world.population.find(launch_in_window({}, std::move(watcher), {role}, schedule));
    if constexpr (detail::has_hook<detail::ObserveHook, T>())
      activate<T>(role, [](T& one) -> decltype(auto) { return one.observe(); }, schedule);
    return world.population.chunk(slot).template agent<T>(slot);
  }

  // Task agents. Their cycle takes its place among the activators when the first skill is named or
  // the first of them is launched.

  template <detail::Boxable Arguments = Nothing, detail::Boxable Result = Nothing>
  Skill<Arguments, Result> skill(std::string_view name) {
    return Skill<Arguments, Result>(engine().part<detail::TaskScheduler>().skill(
        name, detail::codec_of<Arguments>, detail::codec_of<Result>));
  }

  /// A request from the outside world, to be delivered in cycle `at`, which has not yet begun.
  template <class A, class R>
  Receipt request(detail::Ticks at, Address to, Skill<A, R> skill,
                  detail::Given<A> arguments = {}) {
    return request(at, to, Request{{&skill.record(), detail::pack<A>(std::move(arguments))}});
  }
  Receipt request(detail::Ticks at, Address to, Request request);

  // Signals. Procedures are started through a Self.

  template <detail::Boxable P = Nothing>
  Subject<P> subject(std::string_view name) {
    return Subject<P>(runtime().signals.subject(name, detail::codec_of<P>));
  }

  /// Ticks follow the wall clock, and a signal is processed as it is sent. Call it in the set-up.
  void use_realtime_clock(Seconds tick_length);
  [[nodiscard]] bool realtime() const { return world().journal.realtime; }
  /// How often procedures may wake in one tick before the run fails as a loop: 5 million at first.
  void allow_wakeups(std::int64_t most) {
    runtime().most_wakeups = std::max<std::int64_t>(most, 0);
  }
  /// For other threads, under the real-time clock.
  SignalPort signal_port() { return runtime().signals.open_port(); }

  // What the model says of itself.

  /// Runs after set-up and after each tick, before the watchers. It does not keep the run alive.
  template <std::invocable<Simulation&> Function>
  void after_tick(Function function) {
    detail::require_no_procedure<std::invoke_result_t<Function&, Simulation&>>();

    engine().after_tick(std::move(function));
  }

  template <detail::Number N>
  void report(std::string_view name, N value) {
    if constexpr (std::integral<N>) {
      engine().world.metrics.add({now(), std::string(name), detail::integer_of(value)});
    } else {
      engine().world.metrics.add({now(), std::string(name), static_cast<double>(value)});
    }
  }

  /// The run ends once the present tick is complete.
  void halt() { engine().halt(); }

  Log& log() { return engine_.world.log; }
  [[nodiscard]] const Log& log() const { return world().log; }
  void write_log(LogLevel level, std::string_view text) const {
    world().write_log(level, outside, text);
  }

  // Running. A RunError leaves the clock at the last whole tick, and the simulation finished.

  /// Ends the set-up, and observes tick 0. The first step() does this if need be.
  void start() { engine().start(); }
  /// Runs one tick, or jumps to the next that has something due, but not past `limit`.
  /// Returns false if it did neither, because the run is over, at its limit or paused.
  /// Throws a Deadlock if it is over while tasks are pending.
  bool step(Tick limit = never) { return engine().step(limit); }
  /// Steps as far as it can, and returns the clock.
  Tick run(Tick limit = never);
  /// Gives watchers their last sample, and runs their `end` hooks.
  void finish() { engine().finish(); }
  /// Makes the next step() return false. Safe in a signal handler or on another thread.
  void pause() { engine_.pacer.pause(); }
  /// Lets each tick last at least this long. Zero is as fast as possible.
  void pace(Seconds tick_length) { engine_.pacer.set_tick_length(tick_length); }

  // Looking on.

  [[nodiscard]] Tick now() const { return world().now(); }
  [[nodiscard]] std::uint64_t seed() const { return world().seed; }
  /// The first tick from now on in which the model has something to do, or `never`.
  [[nodiscard]] Tick next_due() const { return engine_.next_due(); }
  /// The tick of the first intervention that has not been applied, or `never`.
  [[nodiscard]] Tick next_intervention() const { return engine_.interventions.next(); }
  /// Whether the model has halted or has nothing more to do.
  [[nodiscard]] bool halted() const { return stopped() || next_due() == never; }
  /// Whether the model has called halt(), so that not even a request would make it go on.
  [[nodiscard]] bool stopped() const { return engine_.stopped(); }
  [[nodiscard]] bool started() const { return world().is_set_up; }
  /// Whether a tick has thrown.
  [[nodiscard]] bool failed() const { return engine_.failed(); }
  /// The RunError that the last step threw, or null.
  [[nodiscard]] std::exception_ptr error() const { return engine_.error(); }

  // For Lockstep's own watchers and tools.

  [[nodiscard]] const detail::World& world() const { return engine_.world; }
  /// Null unless the model has needed it.
  template <class Part>
  [[nodiscard]] const Part* part() const {
    return engine_.find_part<Part>();
  }
  /// Visits the messages in flight, and the signals that have not been processed.
  void for_each_pending(const detail::MessageVisitor& visit) const;
  /// A sentence for each thing in the run that is allowed, but is often a mistake.
  [[nodiscard]] std::vector<std::string> remarks() const { return engine_.remarks(); }
  [[nodiscard]] detail::Digest digest() const;
  [[nodiscard]] detail::StateHash state_hash() const;

  detail::InputFiles& files() { return engine().world.files; }
  /// Calls a model's set-up function, whose variables are gone before the first tick.
  void set_up(const std::function<void(Simulation&)>& function) {
    engine().world.transient_stack.during([&] { function(*this); });
  }
  /// Has the listener told whose code runs.
  void trace_actors(std::function<void(Address)> listener) {
    engine().world.actor_trace.listener = std::move(listener);
  }

 private:
  friend class Self;

  detail::Engine& engine() {
    world().journal.gate.require_open();
    return engine_;
  }
  detail::Runtime& runtime() { return engine().part<detail::Runtime>(); }

  template <class T>
  Address launch_in_window(std::string_view name, T&& agent, std::initializer_list<Role> roles,
                           const Schedule& window) {
    return engine().launch<PopulationListener, MessageListener, TaskListener, ProcedureListener>(
        name, std::forward<T>(agent), roles, window, [](detail::AgentRef /*newborn*/) {});
  }

  detail::Engine engine_;
  std::map<const detail::AgentType*, Role> own_roles_;
  mutable detail::Digester digester_;
};

}  // namespace lockstep
