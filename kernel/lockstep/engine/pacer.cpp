#include <algorithm>
#include <lockstep/engine/pacer.hpp>
#include <thread>

namespace lockstep::detail {

using Clock = std::chrono::steady_clock;

void Pacer::set_tick_length(Seconds length) {
  tick_length_ = length;
  last_admitted_ = Clock::now();
}

void Pacer::wait(Tick ticks) {
  // A signal handler cannot wake a sleeper, so the sleep is cut into naps.
  constexpr Seconds nap{0.02};
  // A late tick is made up for by one nap at most: a run that has stood still does not then race.
  const auto deadline = std::max<decltype(last_admitted_)>(
      last_admitted_ + (tick_length_ * static_cast<double>(ticks)), Clock::now() - nap);
  while (Clock::now() < deadline) {
    if (pause_asked_) return;
    std::this_thread::sleep_for(std::min<Seconds>(deadline - Clock::now(), nap));
  }
  last_admitted_ = deadline;
}

}  // namespace lockstep::detail
