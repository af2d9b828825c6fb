// Drives a world: it launches agents, keeps the clock, and takes each tick through its phases. It
// knows the agent styles only as parts.
#pragma once

#include <lockstep/engine/action_activator.hpp>
#include <lockstep/engine/intervention.hpp>
#include <lockstep/engine/pacer.hpp>
#include <lockstep/engine/scheduler.hpp>
#include <lockstep/engine/watcher.hpp>

namespace lockstep::detail {

LOCKSTEP_DEFINE_HOOK(LiveHook, live, "a lockstep::Self& or nothing",
                     (Live)(lives)(liv)(lvie)(liev));

/// Called when an agent has an id, and before it has roles. An agent style whose agents have a
/// base class overloads this, to learn of them.
inline void enlist(const void* /*agent*/, Engine& /*engine*/, World::Newborn /*newborn*/) {}

class Engine {
  // Before the world, so that they outlive its agents.
  std::vector<std::pair<const void*, std::unique_ptr<Part>>> parts_;

 public:
  Engine(Simulation& sim, std::uint64_t seed, InstructionSet instruction_set)
      : world(sim, seed, instruction_set) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  World world;
  Interventions interventions{world};
  Pacer pacer;

  /// The simulation's one P, which is made from this engine when it is first needed.
  template <std::derived_from<Part> P>
  P& part() {
    for (const auto& [tag, part] : parts_) {
      if (tag == &tag_of<P>) return static_cast<P&>(*part);
    }
    return add_part<P>();
  }

  /// Null if nothing has needed it.
  template <std::derived_from<Part> P>
  [[nodiscard]] const P* find_part() const {
    const auto found =
        std::ranges::find(parts_, &tag_of<P>, [](const auto& one) { return one.first; });
    return found == parts_.end() ? nullptr : static_cast<const P*>(found->second.get());
  }

  // Agents.

  /// Before `count` agents are launched one by one.
  void prepare_launch(std::int64_t count, const AgentType& type);

  /// A watcher hears of the events in the window, for each of these listeners that it derives from.
  /// `place(newborn)` runs once the agent has its roles.
  template <class... Listeners, Agent T>
  Address launch(std::string_view name, T&& agent, std::span<const Role> roles,
                 const Schedule& window, auto place) {
    const std::size_t type_index = world.population.declare(type_of<T>());
    T& placed = *new (world.population.vacancy(type_index)) T(std::forward<T>(agent));
    const World::Newborn newborn = world.add_agent(type_index, name);
    if constexpr (std::derived_from<T, Scheduler>) add_scheduler(placed, newborn);
    if constexpr (WatcherAgent<T>) add_watcher<Listeners...>(placed, newborn.address, window);
    enlist(&placed, *this, newborn);
    world.come_alive(newborn, roles, place);
    return newborn.address;
  }

  /// It is an error if the agent is not alive and of this type.
  void* get(Address agent, const AgentType& type);

  // What runs in a tick.

  /// That of the outside world, which is launched first.
  Scheduler& scheduler() { return *schedulers_.front().scheduler; }
  /// Adds an activator that calls a function.
  Activator& activate(std::function<void(Simulation&)> function, Schedule schedule);
  void after_tick(std::function<void(Simulation&)> function) {
    after_tick_.push_back(std::make_unique<decltype(function)>(std::move(function)));
  }

  // Running. Simulation describes these.

  void start();
  bool step(Tick limit);
  void finish();
  void halt() { halted_ = true; }

  [[nodiscard]] Tick next_due() const;
  /// The first tick that has not yet begun.
  [[nodiscard]] Tick next_to_begin() const {
    return world.now() + (stage_ == Stage::in_tick ? 1 : 0);
  }
  [[nodiscard]] std::vector<std::string> remarks() const;
  [[nodiscard]] bool stopped() const { return halted_; }
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::exception_ptr error() const { return error_; }

 private:
  enum class Stage : std::uint8_t { between_ticks, in_tick, finished };

  struct SchedulerAgent {
    Scheduler* scheduler;
    World::Newborn agent;
    AgentCall live;  // Its own loop, or null.
    void* object;    // For `live`.
    void (*act)(Scheduler&, const RunningAgent&);
    void (*observe)(Scheduler&, const RunningAgent&, bool closing);
  };

  template <class P>
  [[gnu::noinline]] P& add_part() {
    auto part = std::make_unique<P>(*this);
    P& added = *part;
    parts_.emplace_back(&tag_of<P>, std::move(part));
    world.parts.add(added);
    return added;
  }

  template <class T>
  void add_scheduler(T& agent, World::Newborn newborn) {
    static_assert(!WatcherAgent<T>, "a scheduler acts, so it cannot be a watcher");
    const auto act = [](Scheduler& scheduler, const RunningAgent& running) {
      SelfFor<T> self(running);
      scheduler.execute_due(self);
    };
    const auto observe = [](Scheduler& scheduler, const RunningAgent& running, bool closing) {
      SelfFor<T> self(running);
      scheduler.take_observing_turns(self, self.now(), closing);
    };
    schedulers_.push_back({&agent, newborn, hook_of<LiveHook, T>(), &agent, act, observe});
  }

  template <class... Listeners, class T>
  void add_watcher(T& watcher, Address address, const Schedule& window) {
    static_assert(std::is_base_of_v<MessageListener, T> ||
                      !(
                          requires { &T::on_send; } || requires { &T::on_arrival; }),
                  "a watcher with on_send or on_arrival must also derive from MessageListener");
    static_assert(std::is_base_of_v<PopulationListener, T> ||
                      !(
                          requires { &T::on_birth; } || requires { &T::on_death; }),
                  "a watcher with on_birth or on_death must also derive from PopulationListener");
    watcher.Watcher::world_ = &world;
    watcher.Watcher::address_ = address;
    const Subscription subscription{address, type_name_of<T>(), window.from, window.to};
    (world.journal.subscribe<Listeners>(watcher, subscription), ...);
    if constexpr (std::is_base_of_v<TickListener, T>) tick_listeners_.push_back(&watcher);
  }

  void advance(auto work);
  void act();
  void conclude_tick();
  void observe(bool closing);
  void check_for_deadlock();

  std::vector<SchedulerAgent> schedulers_;  // In order of id.
  std::vector<std::unique_ptr<std::function<void(Simulation&)>>> after_tick_;
  std::vector<TickListener*> tick_listeners_;
  Tick first_open_turn_ = 0;  // The first tick in which a new activator can take a turn.
  Stage stage_ = Stage::between_ticks;
  bool halted_ = false;
  bool failed_ = false;
  std::exception_ptr error_;
};

}  // namespace lockstep::detail
