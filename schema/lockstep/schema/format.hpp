// Opens a file of runs: checks its format, gives a new file its tables, and upgrades an old one.
#pragma once

#include <lockstep/schema/file/readable_file.hpp>
#include <lockstep/schema/file/writable_file.hpp>
#include <memory>

namespace lockstep::detail::schema {

/// Creates the file if need be.
std::unique_ptr<WritableFile> open_for_writing(const std::filesystem::path& file, FileKind kind);

/// The connection cannot write. An old file that cannot be upgraded is read through a copy.
std::shared_ptr<ReadableFile> open_for_reading(const std::filesystem::path& file);

/// Marks the runs whose writers are gone as crashed, inside the caller's transaction.
void mark_crashes(WritableFile& file);

}  // namespace lockstep::detail::schema
