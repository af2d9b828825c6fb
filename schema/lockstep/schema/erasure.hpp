// Takes rows out of a file, inside the caller's write transaction.
#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>

namespace lockstep::schema {

/// Of every series.
void erase_ticks_from(SQLite::Database& db, std::int64_t run, std::int64_t tick);

void erase_run(SQLite::Database& db, std::int64_t run);

}  // namespace lockstep::schema
