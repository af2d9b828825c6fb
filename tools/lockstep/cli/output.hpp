// Prints values and rows for people, for spreadsheets and for programs.
#pragma once

#include <array>
#include <lockstep/schema/rows.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace lockstep {

/// JSON for output, whose keys keep their order.
using Report = nlohmann::ordered_json;

enum class Format : std::uint8_t { table, csv, json };

constexpr auto enum_names(Format /*tag*/) { return std::array{"table", "csv", "json"}; }

/// Streams rows to standard output. Unless `raw`, CSV text that a spreadsheet would take for a
/// formula gets an apostrophe before it.
void print_rows(schema::Rows rows, Format format, bool raw = false);

/// Lines of cells, each column as wide as its widest.
std::string aligned(const std::vector<std::vector<std::string>>& lines,
                    std::string_view indent = "");

void print_json(const Report& value);

/// On one line: control characters are spelled out.
std::string to_text(const schema::Value& value);
std::string to_text(const Report& value);

/// Unlike a Report, this text can hold infinities.
void append_json_value(const schema::Value& value, std::string& out);

}  // namespace lockstep
