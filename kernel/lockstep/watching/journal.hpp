// The clock, and the events that it labels: each is hashed for the fingerprint and told to the
// watchers that listen.
#pragma once

#include <lockstep/fingerprint/hasher.hpp>
#include <lockstep/organisation/role.hpp>
#include <lockstep/post/message.hpp>
#include <lockstep/procedures/procedure_events.hpp>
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
  std::vector<PopulationListener*> population_listeners;
  std::vector<MessageListener*> message_listeners;
  std::vector<TickListener*> tick_listeners;
  std::vector<TaskListener*> task_listeners;
  std::vector<ProcedureListener*> procedure_listeners;
};

}  // namespace lockstep
