#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <lockstep/api/simulation.hpp>
#include <lockstep/recorder/recorder.hpp>
#include <lockstep/recorder/table.hpp>
#include <lockstep/schema/layout/stored_series.hpp>

namespace lockstep {

Table::Table(Recorder& recorder, detail::schema::TableLayout layout)
    : recorder_(recorder), layout_(std::move(layout)) {
  detail::schema::check(layout_);
}

void Table::end_rows(std::size_t count) { end_rows(count, recorder_.sim_.now()); }

void Table::end_rows(std::size_t count, Tick tick) {
  // Large enough to spread the cost of a hand-over, and small enough to stay in the cache.
  constexpr std::size_t batch_bytes = std::size_t{512} * 1024;
  const std::size_t rows = batch_.rows + count;
  std::size_t bytes = 0;
  for (const Column& column : batch_.columns) {
    if (column.size() != rows) {
      throw std::logic_error(fmt::format("the columns of {} differ in length", layout_.name));
    }
    bytes += (rows * sizeof(double)) + column.text.size();
  }
  if (recorder_.is_stored(tick, layout_.destination)) return batch_.truncate(batch_.rows);
  if (batch_.ticks.empty() || batch_.ticks.back().tick != tick) batch_.ticks.push_back({tick, 0});
  batch_.ticks.back().end = batch_.rows = rows;
  if (bytes >= batch_bytes) recorder_.ship();
}

void Table::refuse_width(std::size_t values) const {
  throw std::logic_error(fmt::format("{} has {} columns, and was given a row of {}", layout_.name,
                                     layout_.columns.size(), values));
}

void Table::refuse_type(std::size_t index, ValueType type) const {
  const detail::schema::ColumnLayout& column = layout_.columns[index];
  throw std::logic_error(
      fmt::format("the {} column '{}' of {} cannot take a value of type {}",
                  boost::to_lower_copy(std::string(detail::schema::type_name(column.type))),
                  column.name, layout_.name, name_of(type)));
}

}  // namespace lockstep
