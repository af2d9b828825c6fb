// The rows and actions that the simulation's thread hands to the writer's. Requests are reused.
#pragma once

#include <lockstep/schema/values/batch.hpp>
#include <lockstep/schema/values/records.hpp>
#include <lockstep/values/fields/column.hpp>
#include <optional>
#include <vector>

namespace lockstep::detail {

/// Rows of one table.
struct ColumnBatch {
  explicit ColumnBatch(const schema::TableLayout& layout);

  /// Keeps the first `count` rows.
  void truncate(std::size_t count);

  [[nodiscard]] schema::Batch view(std::size_t begin, std::size_t end) const;

  const schema::TableLayout* layout;
  std::vector<Column> columns;
  std::vector<schema::TickMark> ticks;
  std::size_t rows = 0;
  std::size_t whole_rows = 0;  ///< The leading rows that belong to whole ticks.
};

struct WriteRequest {
  /// What the writer does besides storing the rows.
  struct Actions {
    bool tick_ended = false;  ///< The tick that the last request left open has become whole.
    bool tick_failed = false;
    std::optional<schema::TickDigest> commit{};
    std::int64_t last_whole_tick = -1;
    double seconds = 0;
    std::string experiment{};  ///< If not empty, it replaces the stored one.
  };

  std::vector<ColumnBatch> batches;  ///< One for each table.
  Actions actions;
};

}  // namespace lockstep::detail
