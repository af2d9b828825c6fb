// A kind of watcher that experiments can ask for by name. The built-in ones use nothing that is
// not here.
#pragma once

#include <iosfwd>
#include <lockstep/kernel.hpp>
#include <lockstep/recorder/recorder.hpp>
#include <map>
#include <typeindex>

namespace lockstep {

/// What a watcher type gets in order to attach a watcher to one run. It must outlive the run.
class Watching {
 public:
  Watching(Simulation& sim, Recorder& recorder, std::ostream& console)
      : recorder(recorder), console(console), sim_(sim) {}

  Recorder& recorder;
  std::ostream& console;
  Schedule schedule;  ///< The `every`, `from` and `to` of the watcher being attached.

  [[nodiscard]] const Simulation& sim() const { return sim_; }

  /// Launches the watcher. Its `observe()` is called on the schedule, and as a listener it hears
  /// of events from the schedule's first tick to its last.
  template <detail::WatcherAgent T>
  T& watch(T watcher) {
    static_assert(
        requires { &T::observe; } || requires { &T::activate; } || requires { &T::end; } ||
            std::is_polymorphic_v<T>,
        "this watcher would do nothing: give it a public observe(), or make it a listener");
    return sim_.watch(std::move(watcher), schedule);
  }

  /// Launches a listener that hears of all events, whatever the schedule.
  template <detail::WatcherAgent T>
  T& listen(T watcher) {
    return sim_.watch(std::move(watcher));
  }

  /// The same, for a type whose rows a second one would repeat.
  template <detail::WatcherAgent T>
  void listen_once(T watcher) {
    if (shared<T*>() != nullptr) throw InputError("a run can have only one");
    shared<T*>() = &listen(std::move(watcher));
  }

  /// The role that a user means, who may leave out the group, the role or both if only one fits.
  [[nodiscard]] Role role(const std::string& group, const std::string& name) const;

  [[nodiscard]] Group group(const std::string& name) const;

  /// One T for all watchers of this run.
  template <class T>
  T& shared() {
    std::shared_ptr<void>& held = shared_[typeid(T)];
    if (!held) held = std::make_shared<T>();
    return *static_cast<T*>(held.get());
  }

 private:
  Simulation& sim_;
  std::map<std::type_index, std::shared_ptr<void>> shared_;
  mutable std::map<std::string, Role> roles_by_name_;
};

struct WatcherType {
  std::string name;
  std::string summary{};
  detail::Configurable<Watching> attach;
  bool is_builtin = false;
};

namespace detail {

WatcherType samples_watcher();
WatcherType stats_watcher();
WatcherType environment_watcher();
WatcherType messages_watcher();
WatcherType population_watcher();
WatcherType tasks_watcher();
WatcherType procedures_watcher();
WatcherType console_watcher();

/// What the names of a role's statistics start with.
std::string metric_prefix(const Simulation& sim, Role role);

std::vector<WatcherType> builtin_watchers();

}  // namespace detail
}  // namespace lockstep
