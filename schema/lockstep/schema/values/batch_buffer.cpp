#include <algorithm>
#include <lockstep/schema/values/batch_buffer.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {
namespace {

bool is_readable(const ColumnView& column, std::size_t begin, std::size_t end) {
  unsigned char bits = 0;
  for (const char byte :
       std::string_view(column.text + column.start_of(begin), column.text + column.start_of(end)))
    bits |= static_cast<unsigned char>(byte);
  for (std::size_t row = begin; bits >= 0x80 && row < end; ++row) {
    if (!is_utf8(column.text_at(row))) return false;
  }
  return true;
}

}  // namespace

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

void BatchBuffer::add_row(std::initializer_list<Cell> values) {
  for (std::size_t column = 0; const Cell& value : values) add(column++, value);
  end_row();
}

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

std::optional<BatchBuffer> with_readable_text(const Batch& batch,
                                              const std::vector<ColumnLayout>& layout) {
  bool is_clean = true;
  for (std::size_t index = 0; index < layout.size() && is_clean; ++index) {
    is_clean = layout[index].type != SqlType::text ||
               is_readable(batch.columns[index], batch.begin, batch.end);
  }
  if (is_clean) return std::nullopt;
  BatchBuffer copy(layout);
  batch.for_each_tick([&](std::int64_t tick, std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      for (std::size_t index = 0; index < layout.size(); ++index) {
        const Cell cell = batch.columns[index].cell(layout[index].type, row);
        const auto* text = std::get_if<std::string_view>(&cell);
        text != nullptr ? copy.add(index, readable(*text)) : copy.add(index, cell);
      }
      copy.end_row(tick);
    }
  });
  return copy;
}

}  // namespace lockstep::detail::schema
