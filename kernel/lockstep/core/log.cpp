#include <cerrno>
#include <fstream>
#include <iostream>
#include <lockstep/core/errors.hpp>
#include <lockstep/core/log.hpp>
#include <system_error>

namespace lockstep {

void Log::open(const std::string& path) {
  auto file = std::make_shared<std::ofstream>(path, std::ios::app);
  if (!*file) {
    throw InputError(fmt::format("cannot open the log file {}: {}", path,
                                 std::generic_category().message(errno)));
  }
  file_ = std::move(file);
}

void Log::write(LogLevel line, Tick now, Address author, std::string_view text) const {
  const std::string entry =
      fmt::format("{} tick {}{}: {}\n", enum_names(line).at(static_cast<std::size_t>(line)), now,
                  author == outside ? "" : fmt::format(" agent {}", author.id), text);
  if (console) std::cerr << entry;
  // Flushed at once, because the last lines before a crash are the ones that matter.
  if (file_) *file_ << entry << std::flush;
}

}  // namespace lockstep
