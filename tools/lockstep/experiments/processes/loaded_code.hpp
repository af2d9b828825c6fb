// The program and the shared libraries that this process has loaded.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lockstep::detail {

/// The whole words that cover these addresses.
std::span<const std::uint64_t> words_between(std::uintptr_t first, std::uintptr_t end);

struct LoadedFile {
  std::string name;  ///< Such as libsleef.so.3. Empty for the program.
  std::string path;
  std::string build_id;  ///< The linker's hash, if it has made one.
  std::span<const std::uint64_t> variables{};
  std::span<const std::uint64_t> thread_variables{};  ///< Of the thread that has listed it.
  std::vector<std::string> needs{};

  /// Whether it is the project's code: all but what the compiler and Lockstep bring with them.
  bool is_own = false;
};

/// Whether the path is under /lib or /usr/lib, or their 64-bit twins.
bool is_in_system_folder(const std::string& path);

/// Whether a library, such as libfmt.so.9, is the compiler's or one of Lockstep's dependencies.
bool comes_with_lockstep(const std::string& name);

/// The files that were loaded at the first call. The program comes first.
const std::vector<LoadedFile>& loaded_files();

/// The paths of the project's libraries that have been opened since, as a model's set-up may do.
std::vector<std::string> later_plug_ins();

/// Keeps all that is loaded now out of later_plug_ins().
void disown_loaded_files();

/// The globals, statics and this thread's thread_locals of the project's files.
std::vector<std::span<const std::uint64_t>> project_variables();

}  // namespace lockstep::detail
