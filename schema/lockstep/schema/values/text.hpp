// Users' text, as it is stored and as it stands in SQL.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::detail::schema {

/// A name as an SQL identifier.
std::string identifier(std::string_view name);

/// As SQLite compares names, which ignores the case of ASCII letters.
std::string folded(std::string_view name);

bool is_utf8(std::string_view text);

/// With \xNN for each byte that is not UTF-8, since pandas refuses a table that holds one. Unlike a
/// replacement character, this keeps different texts different.
std::string readable(std::string_view text);

}  // namespace lockstep::detail::schema
