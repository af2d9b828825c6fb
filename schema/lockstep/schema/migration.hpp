// Brings a file of an earlier format up to this one.
#pragma once

#include <filesystem>
#include <span>

namespace lockstep::schema {

/// The script at index n takes a file from version n + 1 to n + 2.
using Migrations = std::span<const char* const>;

/// A new file is made as version 1 and taken through these, so every file has the same layout.
inline constexpr Migrations migrations{};

/// Runs the scripts that the file lacks, all or none. Opening a file does this with `migrations`.
void migrate(const std::filesystem::path& file, Migrations scripts);

}  // namespace lockstep::schema
