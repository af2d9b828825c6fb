#include <lockstep/recorder/write_request.hpp>

namespace lockstep::detail {

ColumnBatch::ColumnBatch(const schema::TableLayout& layout) : layout(&layout) {
  for (const schema::ColumnLayout& column : layout.columns) {
    columns.push_back({column.type == schema::SqlType::integer ? Storage::integers
                       : column.type == schema::SqlType::real  ? Storage::reals
                                                               : Storage::text});
  }
}

void ColumnBatch::truncate(std::size_t count) {
  for (Column& column : columns) column.truncate(count);
  while (ticks.size() > 1 && ticks[ticks.size() - 2].end >= count) ticks.pop_back();
  if (count == 0) {
    ticks.clear();
  } else {
    ticks.back().end = count;
  }
  rows = count;
  whole_rows = std::min(whole_rows, count);
}

schema::Batch ColumnBatch::view(std::size_t begin, std::size_t end) const {
  schema::Batch batch{{}, ticks, begin, end};
  for (const Column& column : columns) {
    batch.columns.push_back(
        {column.integers.data(), column.reals.data(), column.text.data(), column.nulls});
  }
  return batch;
}

}  // namespace lockstep::detail
