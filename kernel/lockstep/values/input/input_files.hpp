// The files that a model reads. Each is read once and kept, so that it can be stored with the run.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace lockstep::detail {

/// The bytes of a file. An InputError names it, and says why it cannot be read or is too large.
std::string read_whole_file(const std::filesystem::path& file, std::size_t most_mebibytes);

class InputFiles {
 public:
  static constexpr std::size_t most_mebibytes = 512;

  /// Gives the contents for a path as the model spells it.
  using Source = std::function<std::string(const std::string& path)>;

  Source source = [](const std::string& path) { return read_whole_file(path, most_mebibytes); };

  const std::string& read(const std::string& path);

  /// One that the model has got at in another way.
  void add(const std::string& path, std::string content) {
    files_.emplace(path, std::move(content));
  }

  /// Contents by path.
  [[nodiscard]] const std::map<std::string, std::string>& all() const { return files_; }

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace lockstep::detail
