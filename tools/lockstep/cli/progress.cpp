#include <fmt/core.h>

#include <cmath>
#include <iostream>
#include <lockstep/cli/progress.hpp>

namespace lockstep {
namespace {

constexpr const char* erase_rest_of_line = "\033[K";

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void Progress::on_tick_done() {
  const Clock::time_point now = Clock::now();
  const Tick tick = sim().now();
  if (now < next_line_ || tick == 0) return;
  next_line_ = now + std::chrono::milliseconds(200);
  shown_ = true;

  const double rate =
      static_cast<double>(tick) / std::chrono::duration<double>(now - started_).count();
  const std::string pace = fmt::format("{:.{}f} ticks/s", rate, rate < 100 ? 1 : 0);
  const std::string line =
      limit_ == never ? fmt::format("tick {}, {}", tick, pace)
                      : fmt::format("tick {} of {}, {}, {} left", tick, limit_, pace,
                                    duration_text(static_cast<double>(limit_ - tick) / rate));
  std::cerr << line + erase_rest_of_line + '\r';
}

void Progress::end() const {
  if (shown_) std::cerr << erase_rest_of_line;
}

}  // namespace lockstep
