// Checks the format of a file of runs, and gives a new file its tables.
#pragma once

#include <lockstep/schema/file/readable_file.hpp>
#include <lockstep/schema/file/writable_file.hpp>
#include <lockstep/schema/names.hpp>
#include <memory>

namespace lockstep::schema {

/// Creates the file if need be.
std::unique_ptr<WritableFile> open_for_writing(const std::filesystem::path& file, FileKind kind);

/// Creates nothing, and the connection cannot write.
std::shared_ptr<ReadableFile> open_for_reading(const std::filesystem::path& file);

/// Marks the runs whose writers are gone as crashed, inside the caller's transaction.
void mark_crashes(WritableFile& file);

}  // namespace lockstep::schema
