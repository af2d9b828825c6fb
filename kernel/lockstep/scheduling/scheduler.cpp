#include <lockstep/agents/self.hpp>
#include <lockstep/scheduling/scheduler.hpp>

namespace lockstep {

void Scheduler::update() {
  for (const auto& activator : acting_) activator->update();
  for (const auto& activator : observing_) activator->update();
}

void Scheduler::execute_due(Self& self) {
  // By index: an activator may add another, which then waits for the next tick.
  for (std::size_t i = 0, count = acting_.size(); i < count && self.alive(); ++i) {
    if (acting_[i]->next_turn(self.now()) == self.now()) acting_[i]->execute(self);
  }
}

Tick Scheduler::next_turn(Tick now) const {
  Tick next = never;
  for (const auto& activator : acting_) {
    next = std::min(next, activator->next_turn(now));
    if (next == now) break;
  }
  return next;
}

void Scheduler::observe(Self& self, bool closing) {
  const Tick now = self.now();
  for (std::size_t i = 0, count = observing_.size(); i < count; ++i) {
    Activator& activator = *observing_[i];
    const Schedule& window = activator.schedule();
    const Tick last = activator.last_observed_;
    if (last == now || now < window.from || last >= window.to) continue;
    // The turn may have fallen inside a stretch that the clock jumped over.
    if (closing || now >= window.to || activator.next_turn(last + 1) <= now) {
      activator.last_observed_ = now;
      activator.execute(self);
    }
  }
}

}  // namespace lockstep
