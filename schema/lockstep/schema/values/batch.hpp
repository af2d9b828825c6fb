// Rows on their way into a table, as views of typed columns that someone else owns.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace lockstep::detail::schema {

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
  series,   ///< A view of the layout's name, with `run` and `tick` before its columns.
  samples,  ///< The same, with rows that are found by their first column, `agent`.
  /// A series that the format defines. Columns of one name are alternatives, of which one has a
  /// value.
  builtin_series,
  /// A built-in table without ticks. The first row of a key adds it, and later ones complete it.
  events,
};

/// In the table `lives`. A death also ends the agent's roles.
enum class LifeEvent : std::uint8_t { birth, death, role_taken, role_left };

struct TableLayout {
  std::string name;
  std::vector<ColumnLayout> columns;
  Destination destination = Destination::series;

  auto operator<=>(const TableLayout&) const = default;
};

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

  [[nodiscard]] Cell cell(SqlType type, std::size_t row) const {
    if (is_null(row)) return {};
    if (type == SqlType::text) return text_at(row);
    return type == SqlType::real ? Cell(reals[row]) : Cell(integers[row]);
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

  /// Calls visit(tick, begin, end) for the rows of each tick.
  void for_each_tick(auto visit) const {
    for (std::size_t start = begin; const TickMark mark : ticks) {
      const std::size_t stop = std::min(mark.end, end);
      if (stop > start) visit(mark.tick, std::exchange(start, stop), stop);
    }
  }
};

}  // namespace lockstep::detail::schema
