// Holds a run back to the wall clock, and lets another thread or a signal handler pause it.
#pragma once

#include <atomic>
#include <chrono>
#include <lockstep/core/identity.hpp>

namespace lockstep::detail {

class Pacer {
 public:
  using Seconds = std::chrono::duration<double>;

  void set_tick_length(Seconds length);
  void pause() { pause_asked_ = true; }

  /// Waits until `ticks` more may pass. Returns false, once for each pause(), if they may not.
  bool admit(Tick ticks) {
    if (tick_length_.count() > 0) wait(ticks);
    return !(pause_asked_.load(std::memory_order_relaxed) && pause_asked_.exchange(false));
  }

 private:
  void wait(Tick ticks);

  Seconds tick_length_{};
  std::chrono::time_point<std::chrono::steady_clock, Seconds> last_admitted_;
  std::atomic<bool> pause_asked_ = false;
};

}  // namespace lockstep::detail
