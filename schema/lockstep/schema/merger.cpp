#include <fmt/format.h>

#include <algorithm>
#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/merger.hpp>
#include <lockstep/schema/rows.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>

namespace lockstep::schema {
namespace {

std::vector<StoredColumn> copied_columns(SQLite::Database& db, const std::string& table) {
  std::vector<StoredColumn> columns;
  for (Rows rows(db.getHandle(), sql::merge::copied_columns, {table}); rows.next();) {
    columns.push_back({std::string(rows.text(0)), std::string(rows.text(1))});
  }
  return columns;
}

// Each name after a comma.
std::string listed(const std::vector<StoredColumn>& columns, std::string_view prefix = "") {
  std::string list;
  for (const StoredColumn& column : columns)
    list += fmt::format(", {}{}", prefix, identifier(column.name));
  return list;
}

}  // namespace

Merger::Merger(Store store, bool use_thread)
    : store_(std::move(store)), db_(store_.connection_->db) {
  if (use_thread) store_.connection_->file->copy_log_on_another_thread();
  db_.exec("PRAGMA temp_store = MEMORY");
  db_.exec(sql::merge::prepare);
}

void Merger::merge(const std::filesystem::path& source, Ids ids) {
  const auto reader = open_for_reading(source);
  SQLite::Statement attach(db_, "ATTACH ? AS source");
  attach.bind(1, reader->uri());
  attach.exec();
  try {
    merge_attached(*reader, ids);
  } catch (...) {
    db_.tryExec("DETACH source");
    throw;
  }
  db_.exec("DETACH source");
}

void Merger::merge_attached(ReadableFile& reader, Ids ids) {
  // Many small runs share a transaction. The time that a run took stands for its size.
  constexpr std::size_t most_runs = 1000;
  constexpr double most_seconds = 0.5;
  std::vector<std::vector<std::int64_t>> batches(1);
  double seconds = 0;
  for (SQLite::Statement run(db_, sql::merge::missing); run.executeStep();) {
    const std::int64_t id = run.getColumn(0).getInt64();
    if (run.getColumn(3).getInt() != 0) {
      ++tally_.present;
    } else if (run.getColumn(1).getString() == "running" && has_writer(reader.path(), id)) {
      ++tally_.running;
    } else {
      if (batches.back().size() == most_runs || seconds > most_seconds) {
        batches.emplace_back();
        seconds = 0;
      }
      batches.back().push_back(id);
      seconds += run.getColumn(2).getDouble();
    }
  }
  for (const auto& batch : batches) {
    if (!batch.empty()) copy(reader, batch, ids);
  }
}

void Merger::copy(ReadableFile& reader, const std::vector<std::int64_t>& runs, Ids ids) {
  // BEGIN IMMEDIATE would lock the source's writers out too. A first write locks this file alone.
  db_.exec("BEGIN");
  WriteTransaction transaction(*store_.connection_->file);
  db_.exec("DELETE FROM main.runs WHERE false; DELETE FROM merging");
  std::vector<StoredColumn> columns = copied_columns(db_, "runs");
  std::erase_if(columns, [](const StoredColumn& column) { return column.name == "status"; });
  SQLite::Statement insert(db_, fmt::format(fmt::runtime(sql::merge::run),
                                            fmt::arg("columns", listed(columns).substr(1))));
  SQLite::Statement note(db_, sql::merge::note);
  std::int64_t added = 0;
  for (const std::int64_t run : runs) {
    insert.bind(1, run);
    if (ids == Ids::kept) insert.bind(2, run);
    if (insert.exec() > 0) {
      note.bind(1, run);
      note.bind(2, db_.getLastInsertRowid());
      added += note.exec();
    }
    insert.reset();
    note.reset();
  }

  for (const RunTable& table : tables_of_runs(db_, "source")) {
    table.series.empty() ? copy_table(table.name, table.definition) : copy_series(table.series);
  }
  db_.exec(sql::merge::contents);
  reader.check_unchanged();
  transaction.commit();
  tally_.added += added;
  tally_.present += std::ssize(runs) - added;
}

void Merger::copy_series(const std::string& name) {
  const std::vector<StoredColumn> columns = copied_columns(db_, "_rows_" + name);
  TableLayout layout{name, {}};
  for (const StoredColumn& column : columns)
    layout.columns.push_back({column.name, sql_type_named(column.type)});
  prepare_series(db_, layout);
  SQLite::Statement extent(
      db_, fmt::format(fmt::runtime(sql::merge::extent), fmt::arg("ticks", ticks_of(name))));
  extent.executeStep();
  const std::int64_t first = extent.getColumn(0).getInt64();
  const std::int64_t last = extent.getColumn(1).getInt64();
  const std::int64_t count = extent.getColumn(2).getInt64();
  extent.reset();
  if (count == 0) return;
  db_.exec(fmt::format(
      fmt::runtime(count == last - first + 1 ? sql::merge::series_block : sql::merge::series),
      fmt::arg("rows", rows_of(name)), fmt::arg("ticks", ticks_of(name)), fmt::arg("first", first),
      fmt::arg("last", last), fmt::arg("columns", listed(columns).substr(1)),
      fmt::arg("values", listed(columns, "r.").substr(1))));
}

void Merger::copy_table(const std::string& name, const std::string& definition) {
  if (stored_columns(db_, name).empty()) SQLite::Statement(db_, definition).exec();
  const std::vector<StoredColumn> columns = copied_columns(db_, name);
  db_.exec(fmt::format(fmt::runtime(sql::merge::table), fmt::arg("table", identifier(name)),
                       fmt::arg("columns", listed(columns)),
                       fmt::arg("values", listed(columns, "r."))));
}

}  // namespace lockstep::schema
