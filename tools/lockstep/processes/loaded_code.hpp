// The program and the shared libraries that this process has loaded.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lockstep {

struct LoadedFile {
  std::string name;  ///< Such as libsleef.so.3. Empty for the program.
  std::string path;
  std::string build_id;                        ///< The linker's hash, if it has made one.
  std::span<const std::uint64_t> variables{};  ///< Its globals and statics.
  std::vector<std::string> needs{};

  /// Whether it is the project's code: all but what the compiler and Lockstep bring with them.
  bool is_own = false;
};

/// As they were at the first call. The program comes first.
const std::vector<LoadedFile>& loaded_files();

/// A copy of the project's globals and statics, which tells whether a run has changed any.
class GlobalsSnapshot {
 public:
  GlobalsSnapshot();

  [[nodiscard]] bool still_holds() const;

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace lockstep
