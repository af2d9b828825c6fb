// Tells the files that hold runs from those that may be overwritten.
#pragma once

#include <filesystem>

namespace lockstep::detail::schema {

/// Refuses a name that belongs to a database's log or lock, whether or not that exists just now.
void refuse_companion_name(const std::filesystem::path& file);

/// The same, and also refuses any file of SQLite's.
void refuse_to_overwrite(const std::filesystem::path& file);

}  // namespace lockstep::detail::schema
