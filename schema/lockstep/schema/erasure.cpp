#include <fmt/core.h>

#include <lockstep/schema/erasure.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>

namespace lockstep::schema {

void erase_ticks_from(SQLite::Database& db, std::int64_t run, std::int64_t tick) {
  for (const RunTable& table : tables_of_runs(db, "main")) {
    if (table.series.empty()) continue;
    db.exec(fmt::format(fmt::runtime(sql::erase::series), fmt::arg("rows", rows_of(table.series)),
                        fmt::arg("ticks", ticks_of(table.series)), fmt::arg("run", run),
                        fmt::arg("tick", tick)));
  }
}

std::int64_t last_row_of(SQLite::Database& db, const std::string& series) {
  return db.execAndGet("SELECT max(_row) FROM " + rows_of(series)).getInt64();
}

void erase_rows_after(SQLite::Database& db, std::int64_t run, const std::string& series,
                      std::int64_t row) {
  db.exec(
      fmt::format("DELETE FROM {0} WHERE _row > {2};"
                  "DELETE FROM {1} WHERE run = {3} AND first_row > {2}",
                  rows_of(series), ticks_of(series), row, run));
}

void erase_run(SQLite::Database& db, std::int64_t run) {
  erase_ticks_from(db, run, 0);
  for (const RunTable& table : tables_of_runs(db, "main")) {
    db.exec(fmt::format(fmt::runtime(sql::erase::table), fmt::arg("table", identifier(table.name)),
                        fmt::arg("run", run)));
  }
  db.exec(fmt::format(fmt::runtime(sql::erase::run), fmt::arg("run", run)));
}

}  // namespace lockstep::schema
