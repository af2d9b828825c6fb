// The clock, and the events that it labels: each is hashed for the fingerprint and told to the
// watchers that listen.
#pragma once

#include <lockstep/fingerprint/hasher.hpp>
#include <lockstep/watching/listeners.hpp>

namespace lockstep {

struct Journal {
  Tick now = 0;
  bool realtime = false;
  Hasher births;
  Hasher deaths;
  Hasher roles;
  Hasher interventions;
  Hasher metrics;
  Hasher task_states;
  Hasher signals;
  Hasher wakeups;
  detail::Listeners<PopulationListener> population_listeners{now};
  detail::Listeners<MessageListener> message_listeners{now};
  std::vector<TickListener*> tick_listeners;
  detail::Listeners<TaskListener> task_listeners{now};
  detail::Listeners<ProcedureListener> procedure_listeners{now};

  template <class T>
  void add_listener(T& watcher, Address address, Schedule window) {
    static_assert(std::is_base_of_v<MessageListener, T> ||
                      !(
                          requires { &T::on_send; } || requires { &T::on_arrival; }),
                  "a watcher with on_send or on_arrival must also derive from MessageListener");
    population_listeners.add(watcher, address, window);
    message_listeners.add(watcher, address, window);
    task_listeners.add(watcher, address, window);
    procedure_listeners.add(watcher, address, window);
    if constexpr (std::is_base_of_v<TickListener, T>) tick_listeners.push_back(&watcher);
  }
};

}  // namespace lockstep
