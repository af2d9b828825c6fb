// Prints values and rows for people, for spreadsheets and for programs.
#pragma once

#include <array>
#include <iosfwd>
#include <lockstep/schema/file/rows.hpp>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace lockstep::detail {

/// JSON for output, whose keys keep their order.
using Report = nlohmann::ordered_json;

enum class Format : std::uint8_t { table, csv, json, jsonl };

constexpr auto enum_names(Format /*tag*/) { return std::array{"table", "csv", "json", "jsonl"}; }

/// Streams rows. Unless `raw`, CSV text that a spreadsheet would take for a
/// formula gets an apostrophe before it.
void print_rows(schema::RowSource& rows, Format format, bool raw, std::ostream& stream);

/// Rows that have been worked out in memory.
class ListedRows final : public schema::RowSource {
 public:
  std::vector<std::string> names;
  std::vector<std::vector<schema::Value>> rows;

  [[nodiscard]] std::vector<std::string> columns() const override { return names; }
  bool next() override { return ++given_ <= rows.size(); }
  [[nodiscard]] Cell cell(std::size_t column) const override {
    return std::visit([](const auto& value) { return Cell(value); }, rows[given_ - 1][column]);
  }

 private:
  std::size_t given_ = 0;
};

using Lines = std::vector<std::vector<std::string>>;

/// Lines of cells, each column as wide as its widest.
std::string aligned(const Lines& lines, std::string_view indent = "");

void print_json(const Report& value);

/// On one line: control characters are spelled out.
std::string printable(std::string_view text);
std::string to_text(const schema::Value& value);
std::string to_text(const Report& value);

/// A Report cannot hold NaN or infinity, so they are null, "Inf" and "-Inf".
Report to_report(const schema::Value& value);

/// Unlike a Report, this text can hold infinities.
void append_json_value(const schema::Value& value, std::string& out);

}  // namespace lockstep::detail
