// Rows in columns of its own, which can be shown as a batch.
#pragma once

#include <lockstep/schema/values/batch.hpp>
#include <optional>

namespace lockstep::detail::schema {

class BatchBuffer {
 public:
  explicit BatchBuffer(const std::vector<ColumnLayout>& layout);

  /// A row is a value for each column and then end_row(). The value is NULL or of the column's
  /// type.
  void add(std::size_t column, const Cell& value);
  void end_row(std::int64_t tick = 0);

  /// A row of the values of all columns.
  void add_row(std::initializer_list<Cell> values);

  /// The batch must have this buffer's columns. Its ticks are not kept.
  void append(const Batch& batch);

  /// Keeps the first rows.
  void truncate(std::size_t rows);

  [[nodiscard]] std::size_t size() const { return ticks_.empty() ? 0 : ticks_.back().end; }

  /// Valid until the buffer changes.
  [[nodiscard]] Batch view() const;

 private:
  struct Values {
    SqlType type;
    std::vector<std::int64_t> integers{};
    std::vector<double> reals{};
    std::string text{};
    std::vector<std::uint8_t> nulls{};
  };

  void end_rows(std::size_t count, std::int64_t tick);

  std::vector<Values> columns_;
  std::vector<TickMark> ticks_;
};

/// A copy in which all text is readable(), unless it already is.
std::optional<BatchBuffer> with_readable_text(const Batch& batch,
                                              const std::vector<ColumnLayout>& layout);

}  // namespace lockstep::detail::schema
