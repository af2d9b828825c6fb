// A statement that selects from a batch, and is specialised to it: a column that has one value in
// all rows is bound once, and not fetched for each. That saves a quarter of the time of messages.
#pragma once

#include <functional>
#include <lockstep/schema/layout/batch_table.hpp>
#include <map>

namespace lockstep::detail::schema {

class BatchStatement {
 public:
  /// Gets an expression for each column, and the batch's table. The run is the parameter ?1.
  using Wording =
      std::function<std::string(const std::vector<std::string>& values, const std::string& table)>;

  BatchStatement(SQLite::Database& db, std::vector<ColumnLayout> columns, Wording wording);

  /// Fewer rows than this are not worth examining.
  static constexpr std::size_t many_rows = 128;

  void run(std::int64_t run, const Batch& batch);

  [[nodiscard]] const std::vector<ColumnLayout>& columns() const { return source_.columns; }

 private:
  SQLite::Statement& statement_for(const std::vector<bool>& constant);

  SQLite::Database& db_;
  BatchTable source_;
  Wording wording_;
  std::map<std::vector<bool>, SQLite::Statement> statements_;
};

}  // namespace lockstep::detail::schema
