// Writes the files that commands make for users.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace lockstep::detail {

/// An existing file is replaced only once the new one is whole.
void replace_file(const std::filesystem::path& file,
                  const std::function<void(std::ostream&)>& write);

}  // namespace lockstep::detail
