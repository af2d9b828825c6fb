// What every part of the world needs in order to report an event: the clock that labels it, and the
// watchers that listen for it.
#pragma once

#include <concepts>
#include <lockstep/world/common/listeners.hpp>
#include <map>
#include <typeindex>

namespace lockstep::detail {

class Journal {
 public:
  Tick now = 0;
  bool realtime = false;
  Gate gate;

  /// It stays valid, and includes those who subscribe later.
  template <class Listener>
  Listeners<Listener> listeners() {
    return {subscriptions_[typeid(Listener)], now, gate};
  }

  /// Does nothing unless the watcher derives from Listener.
  template <class Listener, class T>
  void subscribe(T& watcher, Subscription subscription) {
    static_assert(std::derived_from<T, Listener> || !std::is_base_of_v<Listener, T>,
                  "a listener must be a public base of its watcher");
    if constexpr (std::derived_from<T, Listener>) {
      subscription.listener = static_cast<Listener*>(&watcher);
      subscriptions_[typeid(Listener)].push_back(subscription);
    }
  }

  /// Ends the subscriptions of one watcher, or those of `anyone`.
  void unsubscribe(Address watcher) {
    for (auto& [kind, all] : subscriptions_) {
      std::erase_if(all,
                    [&](const auto& one) { return watcher == anyone || one.watcher == watcher; });
    }
  }

 private:
  std::map<std::type_index, std::vector<Subscription>> subscriptions_;
};

}  // namespace lockstep::detail
