#include <fmt/core.h>

#include <array>
#include <fstream>
#include <lockstep/core/errors.hpp>
#include <lockstep/values/input/input_files.hpp>

namespace lockstep::detail {

std::string read_whole_file(const std::filesystem::path& file, std::size_t most_mebibytes) {
  return in_context(file.string(), [&] {
    const auto require_room = [&](std::uintmax_t size) {
      if (size > most_mebibytes << 20)
        throw InputError(fmt::format("the file is larger than {} MiB", most_mebibytes));
    };
    // A pipe has no size until it has been read.
    if (std::error_code unknown; is_regular_file(file, unknown)) require_room(file_size(file));
    std::ifstream in(file, std::ios::binary);
    std::string text;
    std::array<char, 65536> block{};
    while (in.read(block.data(), block.size()).gcount() > 0) {
      text.append(block.data(), in.gcount());
      require_room(text.size());
    }
    if (!in.eof()) throw InputError(std::generic_category().message(errno));
    return text;
  });
}

const std::string& InputFiles::read(const std::string& path) {
  if (path.empty()) throw InputError("the model needs the name of a file to read");
  const auto known = files_.find(path);
  return (known != files_.end() ? known : files_.emplace(path, source(path)).first)->second;
}

}  // namespace lockstep::detail
