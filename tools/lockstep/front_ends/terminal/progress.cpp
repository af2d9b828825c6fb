#include <fmt/core.h>

#include <cmath>
#include <iostream>
#include <lockstep/front_ends/terminal/progress.hpp>

namespace lockstep::detail {
namespace {

constexpr const char* erase_rest_of_line = "\033[K";

std::string duration_text(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", std::ceil(seconds));
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

void ProgressLine::show(std::int64_t done) {
  const Clock::time_point now = Clock::now();
  if (now < next_line_) return;
  next_line_ = now + std::chrono::milliseconds(200);
  shown_ = true;

  const double rate =
      static_cast<double>(done) / std::chrono::duration<double>(now - started_).count();
  std::string line = fmt::format("{} {}", unit_, done);
  if (total_ != never) line += fmt::format(" of {}", total_);
  if (done > 0) line += fmt::format(", {:.{}f} {}s/s", rate, rate < 100 ? 1 : 0, unit_);
  if (done > 0 && total_ != never)
    line += fmt::format(", {} left", duration_text(static_cast<double>(total_ - done) / rate));
  std::cerr << line + erase_rest_of_line + '\r';
}

void ProgressLine::erase() const {
  if (shown_) std::cerr << erase_rest_of_line;
}

}  // namespace lockstep::detail
