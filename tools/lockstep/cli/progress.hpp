// A line on the terminal that shows how far a long run has come.
#pragma once

#include <chrono>
#include <lockstep/kernel.hpp>

namespace lockstep {

class Progress final : public Watcher, public TickListener {
 public:
  explicit Progress(Tick limit) : limit_(limit) {}

  void on_tick_done() override;
  void end() const;

 private:
  using Clock = std::chrono::steady_clock;

  Tick limit_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_line_ = started_ + std::chrono::milliseconds(500);
  bool shown_ = false;
};

}  // namespace lockstep
