// How something that holds state joins a simulation: the organisation, the post, a space, the task
// agents or the procedures. The world and the engine put these questions to a list of parts, in the
// order in which they were made. A part answers only those that concern it.
#pragma once

#include <functional>
#include <lockstep/core/identity.hpp>
#include <lockstep/world/common/digest.hpp>
#include <string>
#include <vector>

namespace lockstep {

struct MessageView;

namespace detail {

using MessageVisitor = std::function<void(const MessageView&)>;

class Part {
 public:
  Part() = default;
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  virtual ~Part() = default;

  /// Forgets an agent that is dying, and can still be looked up. It runs none of the model's code.
  virtual void on_dying(Address /*agent*/, Slot /*slot*/) {}
  /// The agent is gone from every part, so the model's code may run again.
  virtual void on_death(Address /*agent*/) {}

  /// The first tick from now on at which it has something to do, or `never`.
  [[nodiscard]] virtual Tick next_due() const { return never; }
  /// Its work in a tick, before the activators and after them.
  virtual void begin_tick() {}
  virtual void end_tick() {}

  /// Adds the hashes of its events so far.
  virtual void hash_events(Digest& /*digest*/) const {}

  /// Visits the messages that it is still carrying.
  virtual void for_each_pending(const MessageVisitor& /*visit*/) const {}
  /// A tick has failed: forgets the messages whose ids are above this.
  virtual void recall_after(std::int64_t /*last_kept*/) {}

  /// Nothing is due any more. If it has work that can now never be done, it says what.
  [[nodiscard]] virtual std::string deadlock() const { return {}; }
  /// The run is over. It throws a failure that it has kept back.
  virtual void finish() {}
  /// Adds a sentence for each thing that it has seen which is allowed, but is often a mistake.
  virtual void remark(std::vector<std::string>& /*remarks*/) const {}
  /// The simulation is about to be destroyed: ends what would run the model's code later.
  virtual void shut_down() {}
};

}  // namespace detail
}  // namespace lockstep
