// Shows a batch to SQLite as a virtual table, so that one INSERT ... SELECT stores all its rows.
// That is over twice as fast as binding them one by one.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <lockstep/schema/values/batch.hpp>
#include <string>

namespace lockstep::detail::schema {

/// Its columns are v0, v1 and so on. It exists for one connection, and is in no file.
class BatchTable {
 public:
  BatchTable(SQLite::Database& db, std::vector<ColumnLayout> columns);
  BatchTable(const BatchTable&) = delete;
  BatchTable& operator=(const BatchTable&) = delete;
  ~BatchTable();

  /// Runs a statement that selects from the table.
  void feed(SQLite::Statement& statement, const Batch& rows);

  const std::string name;
  const std::vector<ColumnLayout> columns;
  const Batch* batch = nullptr;  ///< While it is being fed.

 private:
  SQLite::Database& db_;
};

}  // namespace lockstep::detail::schema
