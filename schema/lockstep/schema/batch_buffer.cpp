#include <algorithm>
#include <lockstep/schema/batch_buffer.hpp>

namespace lockstep::schema {

BatchBuffer::BatchBuffer(const std::vector<ColumnLayout>& layout) {
  for (const ColumnLayout& column : layout) columns_.push_back({column.type});
}

void BatchBuffer::add(std::size_t column, const Cell& value) {
  Values& values = columns_[column];
  const bool is_null = value.index() == 0;
  values.nulls.push_back(is_null ? 1 : 0);
  switch (values.type) {
    case SqlType::integer:
      return values.integers.push_back(is_null ? 0 : std::get<std::int64_t>(value));
    case SqlType::real:
      return values.reals.push_back(is_null ? 0 : std::get<double>(value));
    case SqlType::text:
      if (!is_null) values.text += std::get<std::string_view>(value);
      return values.integers.push_back(std::ssize(values.text));
  }
}

void BatchBuffer::end_row(std::int64_t tick) { end_rows(1, tick); }

void BatchBuffer::end_rows(std::size_t count, std::int64_t tick) {
  if (ticks_.empty() || ticks_.back().tick != tick) ticks_.push_back({tick, size()});
  ticks_.back().end += count;
}

void BatchBuffer::append(const Batch& batch) {
  const std::size_t count = batch.end - batch.begin;
  for (std::size_t index = 0; Values & values : columns_) {
    const ColumnView& column = batch.columns[index++];
    if (values.type == SqlType::real) {
      values.reals.insert(values.reals.end(), column.reals + batch.begin, column.reals + batch.end);
    } else {
      values.integers.insert(values.integers.end(), column.integers + batch.begin,
                             column.integers + batch.end);
    }
    if (values.type == SqlType::text) {
      const std::int64_t start = column.start_of(batch.begin);
      const std::int64_t shift = std::ssize(values.text) - start;
      for (std::int64_t& end : std::span(values.integers).last(count)) end += shift;
      values.text.append(column.text + start, column.start_of(batch.end) - start);
    }
    const auto nulls = column.nulls.subspan(std::min(batch.begin, column.nulls.size()));
    values.nulls.insert(values.nulls.end(), nulls.begin(), nulls.end());
    values.nulls.resize(size() + count);
  }
  end_rows(count, 0);
}

void BatchBuffer::truncate(std::size_t rows) {
  for (Values& values : columns_) {
    if (values.type == SqlType::text) values.text.resize(rows == 0 ? 0 : values.integers[rows - 1]);
    values.type == SqlType::real ? values.reals.resize(rows) : values.integers.resize(rows);
    values.nulls.resize(rows);
  }
  while (!ticks_.empty() && (ticks_.size() > 1 ? ticks_.end()[-2].end : 0) >= rows)
    ticks_.pop_back();
  if (!ticks_.empty()) ticks_.back().end = rows;
}

Batch BatchBuffer::view() const {
  Batch batch{{}, ticks_, 0, size()};
  for (const Values& values : columns_) {
    batch.columns.push_back(
        {values.integers.data(), values.reals.data(), values.text.data(), values.nulls});
  }
  return batch;
}

}  // namespace lockstep::schema
