// What a watcher can derive from to hear of events as they happen, and the lists of those that do.
#pragma once

#include <lockstep/core/errors.hpp>
#include <lockstep/core/type_name.hpp>
#include <lockstep/organisation/role.hpp>
#include <lockstep/post/message.hpp>
#include <lockstep/procedures/procedure_events.hpp>
#include <lockstep/scheduling/schedule.hpp>
#include <lockstep/tasks/task_events.hpp>
#include <vector>

namespace lockstep {

/// A watcher that also derives from this hears of each change as it happens.
class PopulationListener {
 public:
  virtual void on_birth(Address /*agent*/) {}
  virtual void on_death(Address /*agent*/) {}
  virtual void on_role_taken(Address /*agent*/, Role /*role*/) {}
  virtual void on_role_left(Address /*agent*/, Role /*role*/) {}

 protected:
  ~PopulationListener() = default;
};

/// A watcher that also derives from this hears of each message as it leaves and as it arrives.
class MessageListener {
 public:
  virtual void on_send(const MessageView& /*message*/) {}
  virtual void on_arrival(const MessageView& /*message*/, Fate /*fate*/) {}
  /// Everything due in this tick has arrived, and no agent has acted on it yet.
  virtual void on_delivery_done() {}

 protected:
  ~MessageListener() = default;
};

/// A watcher that also derives from this hears when a tick is whole: all watchers have observed it.
class TickListener {
 public:
  virtual void on_tick_done() = 0;

 protected:
  ~TickListener() = default;
};

namespace detail {

template <class Listener>
class Listeners {
 public:
  explicit Listeners(const Tick& now) : now_(now) {}

  /// Does nothing unless the watcher is such a listener.
  template <class T>
  void add(T& watcher, Address address, Schedule window) {
    static_assert(std::derived_from<T, Listener> || !std::is_base_of_v<Listener, T>,
                  "a listener must be a public base of its watcher");
    if constexpr (std::derived_from<T, Listener>) {
      entries_.push_back({&watcher, address, name_of<T>(), window});
    }
  }

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  void clear() { entries_.clear(); }

  /// Calls the method on those whose window is open.
  void tell(auto method, const auto&... arguments) const {
    for (const Entry& entry : entries_) {
      try {
        if (entry.window.covers(now_)) (entry.listener->*method)(arguments...);
      } catch (...) {
        blame(entry.watcher, entry.type);
      }
    }
  }

 private:
  struct Entry {
    Listener* listener;
    Address watcher;
    std::string_view type;
    Schedule window;
  };

  const Tick& now_;
  std::vector<Entry> entries_;
};

}  // namespace detail
}  // namespace lockstep
