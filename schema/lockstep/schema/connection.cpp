#include <fmt/format.h>

#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>

namespace lockstep::schema {

Sink::Sink(SQLite::Database& db, const TableLayout& layout, const std::string& source_name,
           BatchTable& ranges)
    : db_(db), ranges_(ranges), source_(db, source_name, layout.columns) {
  if (layout.destination == Destination::events) {
    const char* script =
        std::map<std::string, const char*>{{"agents", sql::write::agents_events},
                                           {"final_metrics", sql::write::final_metrics_events},
                                           {"files", sql::write::files_events},
                                           {"last_roles", sql::write::last_roles_events},
                                           {"memberships", sql::write::memberships_events},
                                           {"procedures", sql::write::procedures_events},
                                           {"tasks", sql::write::tasks_events}}
            .at(layout.name);
    rows_.emplace(db, fmt::format(fmt::runtime(script), fmt::arg("batch", source_.name)));
    return;
  }
  prepare_series(db, layout);
  std::vector<std::string> columns;
  columns.reserve(layout.columns.size());
  for (const ColumnLayout& column : layout.columns) columns.push_back(identifier(column.name));
  rows_.emplace(
      db,
      fmt::format(fmt::runtime(sql::write::series_rows), fmt::arg("rows", rows_of(layout.name)),
                  fmt::arg("columns", fmt::join(columns, ", ")), fmt::arg("batch", source_.name)));
  ticks_.emplace(
      db, fmt::format(fmt::runtime(sql::write::series_ticks),
                      fmt::arg("ticks", ticks_of(layout.name)), fmt::arg("batch", ranges.name)));
}

void Sink::append(std::int64_t run, const Batch& batch) {
  source_.batch = &batch;
  if (!ticks_) rows_->bind(":run", run);
  rows_->exec();
  rows_->reset();
  if (!ticks_) return;

  // SQLite numbered the rows consecutively, and no other writer can have come between.
  const std::int64_t id_of_row_0 =
      db_.getLastInsertRowid() + 1 - static_cast<std::int64_t>(batch.end);
  std::vector<std::int64_t> ticks;
  std::vector<std::int64_t> bounds{id_of_row_0 + static_cast<std::int64_t>(batch.begin)};
  for (const TickMark mark : batch.ticks) {
    const std::int64_t end = id_of_row_0 + static_cast<std::int64_t>(std::min(mark.end, batch.end));
    if (end <= bounds.back()) continue;
    ticks.push_back(mark.tick);
    bounds.push_back(end);
  }
  const Batch ranges{.columns = {{ticks.data()}, {bounds.data()}, {bounds.data() + 1}},
                     .ticks = {},
                     .end = ticks.size()};
  ranges_.batch = &ranges;
  ticks_->bind(1, run);
  ticks_->exec();
  ticks_->reset();
}

SQLite::Statement& Connection::statement(const char* sql) {
  SQLite::Statement& prepared = statements_.try_emplace(sql, db, sql).first->second;
  prepared.tryReset();
  prepared.clearBindings();
  return prepared;
}

Sink& Connection::sink(const TableLayout& layout) {
  const auto known = sinks_.find(layout);
  if (known != sinks_.end()) return known->second;
  return sinks_.try_emplace(layout, db, layout, fmt::format("_batch_{}", sinks_.size()), ranges_)
      .first->second;
}

void Connection::roll_back() {
  if (file->in_transaction()) sinks_.clear();
  file->roll_back();
}

}  // namespace lockstep::schema
