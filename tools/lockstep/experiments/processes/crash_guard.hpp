// While one of these exists, a model that crashes or calls exit() or _exit() cannot end the process
// quietly.
//
// Nothing in a crashed process can be trusted. So the guard starts the program afresh in its place,
// with the same arguments, and that one explains what has happened.
#pragma once

#include <lockstep/core/identity.hpp>
#include <optional>
#include <span>
#include <string>

namespace lockstep::detail {

class CrashGuard {
 public:
  struct Crash {
    std::string cause;
    Tick tick = 0;         ///< As in ModelPosition.
    std::int64_t run = 0;  ///< 0 unless one was being recorded.
    std::string db;
  };

  explicit CrashGuard(std::span<const char* const> argv);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

  static void note_run(const std::string& db, std::int64_t run);

  /// Set if this process has taken the place of one that crashed.
  static std::optional<Crash> inherited();
};

}  // namespace lockstep::detail
