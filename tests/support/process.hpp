// Runs a real program in a folder, and collects what it prints.
#pragma once

#include <sys/types.h>

#include <string>
#include <support/scratch.hpp>
#include <vector>

namespace support {

struct Exit {
  int code = 0;  ///< Minus the signal, if one killed the process.
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const { return Json::parse(out); }
};

class Process {
 public:
  /// The first word is a path, or a program on the PATH.
  Process(std::vector<std::string> words, const std::filesystem::path& folder,
          const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  Exit wait();

  /// Waits until it has stopped itself or has ended, and says whether it has stopped.
  [[nodiscard]] bool stops() const;

  /// Watches the process until it ends, and returns its peak resident memory.
  [[nodiscard]] double peak_mebibytes() const;

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

}  // namespace support
