// Levelled logging to the console, a file or both.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <iosfwd>
#include <lockstep/core/identity.hpp>
#include <memory>
#include <string>
#include <string_view>

namespace lockstep {

enum class LogLevel : std::uint8_t { trace, debug, info, warning, error, off };

constexpr auto enum_names(LogLevel /*tag*/) {
  return std::array{"trace", "debug", "info", "warning", "error", "off"};
}

class Log {
 public:
  LogLevel level = LogLevel::warning;
  bool console = true;  ///< Whether lines go to standard error.

  /// Also appends lines to this file.
  void open(const std::string& path);

  [[nodiscard]] bool takes(LogLevel line) const { return line >= level && (console || file_); }
  void write(LogLevel line, Tick now, Address author, std::string_view text) const;

 private:
  std::shared_ptr<std::ostream> file_;
};

}  // namespace lockstep
