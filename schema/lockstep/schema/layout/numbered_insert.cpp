#include <fmt/format.h>

#include <lockstep/schema/layout/numbered_insert.hpp>

namespace lockstep::detail::schema {
namespace {

// OR IGNORE also spares SQLite a journal for the statement.
std::string insertion(const std::string& table, const std::vector<std::string>& columns,
                      std::size_t first, const BatchTable& source) {
  std::vector<std::size_t> places;
  for (std::size_t place = first; place < columns.size(); ++place) places.push_back(place);
  return fmt::format("INSERT OR IGNORE INTO {} ({}) SELECT v{} FROM {}", table,
                     fmt::join(std::span(columns).subspan(first), ", "), fmt::join(places, ", v"),
                     source.name);
}

}  // namespace

NumberedInsert::NumberedInsert(SQLite::Database& db, const std::string& table,
                               const std::vector<std::string>& columns,
                               std::vector<ColumnLayout> layout)
    : source_(db, std::move(layout)),
      last_(db, fmt::format("SELECT max({}) FROM {}", columns[0], table)),
      with_ids_(db, insertion(table, columns, 0, source_)) {
  if (columns.size() > 1) without_ids_.emplace(db, insertion(table, columns, 1, source_));
}

std::int64_t NumberedInsert::last_id() {
  last_.executeStep();
  const std::int64_t id = last_.getColumn(0).getInt64();
  last_.reset();
  return id;
}

void NumberedInsert::insert(Batch batch) {
  constexpr std::size_t long_stretch = 16;  // Saves more than two statements cost.
  const std::int64_t* const ids = batch.columns[0].integers;
  const std::size_t end = batch.end;
  const auto store_up_to = [&](std::size_t stop, SQLite::Statement& statement) {
    batch.end = stop;
    if (batch.begin < stop) source_.feed(statement, batch);
    batch.begin = stop;
  };
  const std::int64_t last = last_id();
  for (std::size_t start = batch.begin, stop = start; without_ids_ && start < end; start = stop) {
    stop = start + 1;
    while (stop < end && ids[stop] == ids[stop - 1] + 1) ++stop;
    const bool follows_on = start == batch.begin && last > 0 && ids[start] == last + 1;
    if (ids[start] <= last || (stop - start < long_stretch && !follows_on)) continue;
    if (!follows_on) store_up_to(start + 1, with_ids_);
    store_up_to(stop, *without_ids_);
  }
  store_up_to(end, with_ids_);
}

}  // namespace lockstep::detail::schema
