// A line on the terminal that shows how far long work has come.
#pragma once

#include <chrono>
#include <lockstep/kernel.hpp>

namespace lockstep::detail {

class ProgressLine {
 public:
  /// `unit` is what is counted, such as "tick". The total may be `never`.
  ProgressLine(std::string_view unit, std::int64_t total) : unit_(unit), total_(total) {}

  /// Draws it a few times a second at most, and not for work that is soon over.
  void show(std::int64_t done);
  void erase() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string_view unit_;
  std::int64_t total_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_line_ = started_ + std::chrono::milliseconds(500);
  bool shown_ = false;
};

class Progress final : public Watcher, public TickListener {
 public:
  explicit Progress(Tick limit) : line_("tick", limit) {}

  void on_tick_done() override { line_.show(sim().now()); }
  void end() const { line_.erase(); }

 private:
  ProgressLine line_;
};

}  // namespace lockstep::detail
