// Tells whose code is running, so that a rerun can place a crash. While nobody listens, it costs a
// pass one test, and not one for each agent.
#pragma once

#include <functional>
#include <lockstep/core/identity.hpp>
#include <utility>

namespace lockstep::detail {

struct ActorTrace {
  /// Gets `anyone` when no agent's code is running.
  std::function<void(Address)> listener;
  Address actor = anyone;
};

/// Names an agent as the actor until the end of the scope.
class Acting {
 public:
  explicit Acting(ActorTrace& trace) : trace_(trace.listener ? &trace : nullptr) {
    if (is_traced()) before_ = trace.actor;
  }
  Acting(ActorTrace& trace, Address agent) : Acting(trace) { become(agent); }
  Acting(const Acting&) = delete;
  Acting& operator=(const Acting&) = delete;
  ~Acting() { become(before_); }

  [[nodiscard]] bool is_traced() const { return trace_ != nullptr; }

  void become(Address agent) const {
    if (is_traced()) [[unlikely]]
      trace_->listener(trace_->actor = agent);
  }

 private:
  ActorTrace* trace_;
  Address before_;
};

}  // namespace lockstep::detail
