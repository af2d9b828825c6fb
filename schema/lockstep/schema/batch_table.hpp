// Shows a batch to SQLite as a virtual table, so that one INSERT ... SELECT stores all its rows.
// That is over twice as fast as binding them one by one.
#pragma once

#include <SQLiteCpp/Database.h>

#include <lockstep/schema/batch.hpp>
#include <string>

namespace lockstep::schema {

struct BatchTable {
  /// The table exists for this connection alone, and is in no file.
  BatchTable(SQLite::Database& db, std::string name, std::vector<ColumnLayout> columns);
  BatchTable(const BatchTable&) = delete;
  BatchTable& operator=(const BatchTable&) = delete;

  const std::string name;
  const std::vector<ColumnLayout> columns;
  const Batch* batch = nullptr;  ///< What a SELECT from the table reads.
};

}  // namespace lockstep::schema
