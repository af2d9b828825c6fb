#include <lockstep/engine/scheduler.hpp>

namespace lockstep {

void Scheduler::update() {
  for (const auto& activator : acting_) activator->update();
  for (const auto& activator : observing_) activator->update();
}

void Scheduler::take_turns(Self& self, const detail::SelfBase& agent) {
  const Tick now = agent.now();
  if (!asleep_.empty() && asleep_.top().first <= now) wake(now);
  bool drowsy = false;
  // By index: an activator may add another, which then waits for the next tick.
  for (std::size_t i = 0, count = awake_.size(); i < count && agent.alive(); ++i) {
    Activator& activator = *acting_[awake_[i]];
    if (const Tick turn = activator.next_turn(now); turn == now) {
      activator.execute(self);
    } else {
      drowsy = drowsy || may_sleep(awake_[i], now, turn);
    }
  }
  if (drowsy) put_to_sleep(now);
}

bool Scheduler::may_sleep(std::size_t index, Tick now, Tick turn) const {
  return acting_[index]->keeps_to_schedule_ && turn - now > 16;
}

void Scheduler::put_to_sleep(Tick now) {
  std::erase_if(awake_, [&](std::size_t index) {
    const Tick turn = acting_[index]->next_turn(now);
    if (!may_sleep(index, now, turn)) return false;
    if (turn != never) asleep_.emplace(turn, index);
    return true;
  });
}

void Scheduler::remark(std::vector<std::string>& remarks) const {
  for (const auto* list : {&acting_, &observing_}) {
    for (const auto& activator : *list) {
      std::string remark = activator->remark();
      if (!remark.empty()) return remarks.push_back(std::move(remark));  // The first will do.
    }
  }
}

void Scheduler::wake(Tick now) {
  const auto before = std::ssize(awake_);
  for (; !asleep_.empty() && asleep_.top().first <= now; asleep_.pop())
    awake_.push_back(asleep_.top().second);
  std::sort(awake_.begin() + before, awake_.end());
  std::inplace_merge(awake_.begin(), awake_.begin() + before, awake_.end());
}

Tick Scheduler::next_turn(Tick now) const {
  // One that was stopped in its sleep must not keep the run alive.
  while (!asleep_.empty() && acting_[asleep_.top().second]->next_turn(now) == never) asleep_.pop();
  Tick next = asleep_.empty() ? never : asleep_.top().first;
  for (const std::size_t index : awake_) {
    if (next == now) break;
    next = std::min(next, acting_[index]->next_turn(now));
  }
  return next;
}

void Scheduler::take_observing_turns(Self& self, Tick now, bool closing) {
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
