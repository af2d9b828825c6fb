// The SQL functions that reading connections get, beyond SQLite's own.
#pragma once

struct sqlite3;

namespace lockstep::schema {

/// The aggregates sd, variance, median, quantile(x, p) and correlation(x, y).
void add_functions(sqlite3* db);

}  // namespace lockstep::schema
