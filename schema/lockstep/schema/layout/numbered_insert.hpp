// Inserts rows whose first value is their row id.
//
// SQLite stores a row twice as fast if it chooses the id itself, which is the highest so far plus
// one. So it is left to do that for every long stretch of consecutive ids.
#pragma once

#include <lockstep/schema/layout/batch_table.hpp>
#include <optional>

namespace lockstep::detail::schema {

class NumberedInsert {
 public:
  /// `columns` are where the batches' values go, starting with the table's key. A row whose id is
  /// taken is left out.
  NumberedInsert(SQLite::Database& db, const std::string& table,
                 const std::vector<std::string>& columns, std::vector<ColumnLayout> layout);

  /// The highest id in the table, or 0.
  std::int64_t last_id();

  /// The ids must ascend.
  void insert(Batch batch);

 private:
  BatchTable source_;
  SQLite::Statement last_;
  SQLite::Statement with_ids_;
  std::optional<SQLite::Statement> without_ids_;  // Needs a column besides the key.
};

}  // namespace lockstep::detail::schema
