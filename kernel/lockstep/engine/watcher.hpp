// A watcher is an agent that holds probes and runs in the observing phase. It sees the simulation
// as const, and the model cannot see it, so it cannot change a run.
// Its hooks `activate()` and `end()` run when it is launched and when the run finishes.
#pragma once

#include <lockstep/engine/probe.hpp>

namespace lockstep {

namespace detail {

class Engine;

// clang-format off
LOCKSTEP_DEFINE_HOOK(ObserveHook, observe, "no arguments",
                     (Observe)(on_observe)(observer)(observes)(oserve)(oberve)
                     (obsrve)(obseve)(observ)(osberve)(obesrve)(obsreve)
                     (obsevre)(obserev)(obeserve));
// clang-format on

}  // namespace detail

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

  [[nodiscard]] const Simulation& sim() const { return launched().sim(); }
  [[nodiscard]] Address address() const { return address_; }
  [[nodiscard]] Role role(std::string_view group, std::string_view name) const {
    return launched().organisation.role(launched().organisation.group(group), name);
  }

  /// Lets the activators of a role run this watcher.
  void request(Role role) const { detail::Organisation::set_watching(address_, role, true); }
  void leave(Role role) const { detail::Organisation::set_watching(address_, role, false); }

 private:
  friend class detail::Engine;

  [[nodiscard]] detail::World& launched() const {
    if (world_ == nullptr)
      throw std::logic_error("a watcher has no simulation until it is launched");
    return *world_;
  }

  detail::World* world_ = nullptr;
  Address address_;
  std::vector<std::unique_ptr<Probe>> probes_;
};

/// A watcher that also derives from this hears when a tick is whole: all watchers have observed it.
class TickListener {
 public:
  virtual void on_tick_done() = 0;

 protected:
  ~TickListener() = default;
};

}  // namespace lockstep
