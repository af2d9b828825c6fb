// Rows on their way into a table, as views of typed columns that someone else owns.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace lockstep::schema {

enum class SqlType : std::uint8_t { integer, real, text };

inline const char* type_name(SqlType type) {
  return std::array{"INTEGER", "REAL", "TEXT"}.at(static_cast<std::size_t>(type));
}

struct ColumnLayout {
  std::string name;
  SqlType type;

  auto operator<=>(const ColumnLayout&) const = default;
};

/// Where a batch's rows go.
enum class Destination : std::uint8_t {
  series,          ///< A view of the layout's name, with `run` and `tick` before its columns.
  builtin_series,  ///< One that the format defines.
  events,          ///< Updates the built-in table of the layout's name, by write/<name>_events.sql.
};

struct TableLayout {
  std::string name;
  std::vector<ColumnLayout> columns;
  Destination destination = Destination::series;

  auto operator<=>(const TableLayout&) const = default;
};

/// Refuses names that no file could hold, before any file is touched.
void check(const TableLayout& layout);

/// One SQL value, whose text someone else owns.
using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

struct ColumnView {
  const std::int64_t* integers;  ///< The values or, for text, where each one ends.
  const double* reals = nullptr;
  const char* text = nullptr;
  std::span<const std::uint8_t> nulls{};  ///< May be shorter than the column.

  [[nodiscard]] bool is_null(std::size_t row) const {
    return row < nulls.size() && nulls[row] != 0;
  }

  /// Where a row's text starts.
  [[nodiscard]] std::int64_t start_of(std::size_t row) const {
    return row == 0 ? 0 : integers[row - 1];
  }

  [[nodiscard]] std::string_view text_at(std::size_t row) const {
    return {text + start_of(row), text + integers[row]};
  }
};

/// The rows before `end`, back to the mark before, belong to `tick`.
struct TickMark {
  std::int64_t tick;
  std::size_t end;
};

struct Batch {
  std::vector<ColumnView> columns;
  std::span<const TickMark> ticks;
  std::size_t begin = 0;
  std::size_t end = 0;
};

}  // namespace lockstep::schema
