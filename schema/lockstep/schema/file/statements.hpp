// Runs statements that change a file, each of which is prepared only once.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <lockstep/schema/values/batch.hpp>
#include <string>
#include <unordered_map>

namespace lockstep::detail::schema {

inline void bind_cell(SQLite::Statement& statement, int place, const Cell& value) {
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          statement.bind(place);
        } else if constexpr (std::is_same_v<T, std::string_view>) {
          statement.bind(place, std::string(held));
        } else {
          statement.bind(place, held);
        }
      },
      value);
}

class Statements {
 public:
  explicit Statements(SQLite::Database& db) : db_(db) {}

  /// With values for ?1, ?2 and so on. Returns how many rows it has changed.
  int run(const std::string& sql, const std::vector<Cell>& values = {}) {
    SQLite::Statement& statement = bound(sql, values);
    const int changes = statement.exec();
    statement.reset();
    return changes;
  }

  /// The first value of a query's first row; 0 if it has none.
  std::int64_t integer(const std::string& sql, const std::vector<Cell>& values = {}) {
    SQLite::Statement& statement = bound(sql, values);
    const std::int64_t value = statement.executeStep() ? statement.getColumn(0).getInt64() : 0;
    statement.reset();
    return value;
  }

  /// Calls visit(statement) at each row of a query.
  void for_each(const std::string& sql, const std::vector<Cell>& values, auto visit) {
    for (SQLite::Statement& statement = bound(sql, values); statement.executeStep();)
      visit(statement);
  }

 private:
  SQLite::Statement& bound(const std::string& sql, const std::vector<Cell>& values) {
    SQLite::Statement& statement = prepared_.try_emplace(sql, db_, sql).first->second;
    statement.tryReset();
    for (int place = 1; const Cell& value : values) bind_cell(statement, place++, value);
    return statement;
  }

  SQLite::Database& db_;
  std::unordered_map<std::string, SQLite::Statement> prepared_;
};

}  // namespace lockstep::detail::schema
