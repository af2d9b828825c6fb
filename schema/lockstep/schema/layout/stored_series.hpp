// A series as the file's catalog describes it.
#pragma once

#include <lockstep/schema/values/batch.hpp>

namespace lockstep::detail::schema {

/// Agents whose ids differ in no higher bit share a block. series_by_agent.sql has the same number.
inline constexpr int bucket_bits = 10;

struct StoredSeries {
  struct Column {
    std::string name;
    std::string type;  ///< Empty if it takes integers and reals alike.
  };

  /// What the file needs in order to take the layout's rows.
  static StoredSeries for_layout(const TableLayout& layout);

  std::int64_t id = 0;
  std::string name;
  bool by_agent = false;
  std::vector<Column> columns{};  ///< Without `agent`, if it is by agent.

  /// Every run may have rows in these, which each file makes first.
  static constexpr std::int64_t builtin_count = 3;
  [[nodiscard]] bool is_builtin() const { return id <= builtin_count; }

  [[nodiscard]] std::string rows() const { return "_series_" + std::to_string(id); }
  [[nodiscard]] const char* blocks() const { return by_agent ? "_agent_blocks" : "_blocks"; }

  /// The place of the column that holds such values, or the number of columns if none does.
  [[nodiscard]] std::size_t place_of(const Column& column) const;

  /// Its stored column.
  [[nodiscard]] std::string home_of(const Column& column) const {
    return 'c' + std::to_string(place_of(column));
  }

  /// The places of each field's columns, in the order in which the fields first came.
  [[nodiscard]] std::vector<std::vector<std::size_t>> fields() const;

  /// The same fields as those of a series that is by agent, or is not. Refuses if there are none.
  [[nodiscard]] StoredSeries arranged(bool wants_by_agent) const;

  [[nodiscard]] std::string view_definition() const;
};

/// Refuses names that no file could hold, before any file is touched.
void check(const TableLayout& layout);

}  // namespace lockstep::detail::schema
