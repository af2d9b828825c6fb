// Names as they stand in SQL.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::schema {

/// A name as an SQL identifier.
std::string identifier(std::string_view name);

/// The identifiers of the two tables behind a series.
inline std::string rows_of(const std::string& series) { return identifier("_rows_" + series); }
inline std::string ticks_of(const std::string& series) { return identifier("_ticks_" + series); }

}  // namespace lockstep::schema
