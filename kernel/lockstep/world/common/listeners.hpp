// The watchers that listen for one kind of event.
#pragma once

#include <lockstep/core/errors.hpp>
#include <lockstep/world/common/gate.hpp>
#include <vector>

namespace lockstep::detail {

/// A watcher's interest in the events from one tick to another, both included.
struct Subscription {
  Address watcher;
  std::string_view type;
  Tick from = 0;
  Tick to = never;
  void* listener = nullptr;  ///< The watcher's base class for this kind of event.
};

/// A view of the journal's subscriptions for one base class.
template <class Listener>
class Listeners {
 public:
  Listeners(const std::vector<Subscription>& all, const Tick& now, Gate& gate)
      : all_(all), now_(now), gate_(gate) {}

  [[nodiscard]] bool empty() const { return all_.empty(); }

  /// Calls the method on those whose window is open.
  void tell(auto method, const auto&... arguments) const {
    if (!empty()) [[unlikely]]
      tell_each(method, arguments...);
  }

 private:
  [[gnu::noinline]] void tell_each(auto method, const auto&... arguments) const {
    for (const Subscription& one : all_) {
      if (now_ < one.from || now_ > one.to) continue;
      try {
        gate_.closed(Gate::Closure::for_watcher,
                     [&] { (static_cast<Listener*>(one.listener)->*method)(arguments...); });
      } catch (...) {
        blame(one.watcher, one.type);
      }
    }
  }

  const std::vector<Subscription>& all_;
  const Tick& now_;
  Gate& gate_;
};

}  // namespace lockstep::detail
