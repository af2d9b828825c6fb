// Takes rows out of a file, inside the caller's write transaction.
#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>

namespace lockstep::schema {

/// Of every series.
void erase_ticks_from(SQLite::Database& db, std::int64_t run, std::int64_t tick);

std::int64_t last_row_of(SQLite::Database& db, const std::string& series);

/// These rows must all be the run's.
void erase_rows_after(SQLite::Database& db, std::int64_t run, const std::string& series,
                      std::int64_t row);

void erase_run(SQLite::Database& db, std::int64_t run);

}  // namespace lockstep::schema
