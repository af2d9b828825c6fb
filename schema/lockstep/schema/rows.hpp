// The result of one read-only statement, a row at a time.
#pragma once

#include <cstdint>
#include <lockstep/schema/records.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace lockstep::schema {

class Rows {
 public:
  /// Valid until the next row. A blob is hexadecimal text.
  using Cell = std::variant<std::monostate, std::int64_t, double, std::string_view>;

  /// Refuses SQL that is wrong, that writes, or that is more than one statement.
  Rows(sqlite3* db, const std::string& sql, const std::vector<Value>& arguments = {});

  [[nodiscard]] std::vector<std::string> columns() const;

  /// Moves to the first or next row, if there is one.
  bool next();

  [[nodiscard]] Cell cell(std::size_t column) const;
  [[nodiscard]] Value value(std::size_t column) const;
  [[nodiscard]] std::int64_t integer(std::size_t column) const;
  [[nodiscard]] std::string_view text(std::size_t column) const;

 private:
  std::shared_ptr<sqlite3_stmt> statement_;
  mutable std::string hex_;
};

}  // namespace lockstep::schema
