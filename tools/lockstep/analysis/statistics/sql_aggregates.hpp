// The statistics that users' SQL can call, beyond SQLite's own.
#pragma once

#include <lockstep/schema/archive.hpp>

namespace lockstep::detail {

/// Opens a file for users' statements and views. They can call sd, variance, median, quantile(x, p)
/// and correlation(x, y).
schema::Archive open_with_statistics(const std::filesystem::path& file);

}  // namespace lockstep::detail
