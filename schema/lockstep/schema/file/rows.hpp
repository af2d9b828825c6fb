// The result of one read-only statement, a row at a time.
#pragma once

#include <cstdint>
#include <lockstep/schema/values/batch.hpp>
#include <lockstep/schema/values/records.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace lockstep::detail::schema {

class ReadableFile;

/// The files behind a connection.
using ReadFiles = std::vector<std::shared_ptr<ReadableFile>>;

/// A table that is read a row at a time.
class RowSource {
 public:
  /// Valid until the next row. A blob is hexadecimal text.
  using Cell = schema::Cell;

  [[nodiscard]] virtual std::vector<std::string> columns() const = 0;

  /// Moves to the first or next row, if there is one.
  virtual bool next() = 0;

  [[nodiscard]] virtual Cell cell(std::size_t column) const = 0;

 protected:
  ~RowSource() = default;
};

class Rows final : public RowSource {
 public:
  /// Refuses SQL that is wrong, that writes, or that is more than one statement. It fails if one
  /// of `files` changes under it.
  Rows(sqlite3* db, const std::string& sql, const std::vector<Value>& arguments = {},
       ReadFiles files = {});

  /// The names of the statement's parameters without their signs, or their numbers from 1.
  [[nodiscard]] std::vector<std::string> parameters() const;

  /// Starts again with other arguments.
  void restart(const std::vector<Value>& arguments);

  [[nodiscard]] std::vector<std::string> columns() const override;
  bool next() override;
  [[nodiscard]] Cell cell(std::size_t column) const override;
  [[nodiscard]] Value value(std::size_t column) const;
  [[nodiscard]] std::int64_t integer(std::size_t column) const;
  [[nodiscard]] std::string_view text(std::size_t column) const;

 private:
  ReadFiles files_;
  std::shared_ptr<sqlite3_stmt> statement_;
  std::size_t steps_ = 0;
  mutable std::string hex_;
};

}  // namespace lockstep::detail::schema
