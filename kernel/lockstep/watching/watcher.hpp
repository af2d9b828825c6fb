// A watcher is an agent that holds probes and runs in the observing phase. It sees the simulation
// as const, and the model cannot see it, so it cannot change a run.
// Its hooks `activate()` and `end()` run when it is launched and when the run finishes.
#pragma once

#include <lockstep/scheduling/pass.hpp>
#include <lockstep/watching/probe.hpp>
#include <memory>
#include <vector>

namespace lockstep {

class Watcher {
 public:
  template <std::derived_from<Probe> P>
  P& add(P probe) {
    return static_cast<P&>(*probes_.emplace_back(std::make_unique<P>(std::move(probe))));
  }

  /// Refreshes every frozen probe.
  void update() {
    for (const auto& probe : probes_) probe->update();
  }

  // These work from the activate hook on.

  [[nodiscard]] const Simulation& sim() const { return launched(); }
  [[nodiscard]] Address address() const { return address_; }
  [[nodiscard]] Role role(std::string_view group, std::string_view name) const {
    return launched().role(group, name);
  }

  /// Lets the observing activators of a role run this watcher.
  void request(Role role) const { Organisation::set_watching(address_, role, true); }
  void leave(Role role) const { Organisation::set_watching(address_, role, false); }

 private:
  friend class Simulation;

  [[nodiscard]] Simulation& launched() const {
    if (sim_ == nullptr) throw std::logic_error("a watcher has no simulation until it is launched");
    return *sim_;
  }

  Simulation* sim_ = nullptr;
  Address address_;
  Schedule window_;
  std::vector<std::unique_ptr<Probe>> probes_;
};

template <WatcherAgent T>
T& Simulation::watch(T watcher, Schedule schedule) {
  const Role role = organisation_.private_role();
  watcher.Watcher::window_ = schedule;
  const Slot slot = population_.find(launch(std::move(watcher), role));
  if constexpr (requires { &T::observe; }) activate<T>(role, &T::observe, schedule);
  return *static_cast<T*>(population_.chunk(slot).agent(slot));
}

}  // namespace lockstep
