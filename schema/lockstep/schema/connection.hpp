// A connection for writing, with the statements that it has prepared so far.
#pragma once

#include <lockstep/schema/batch_table.hpp>
#include <lockstep/schema/format.hpp>
#include <map>
#include <optional>

namespace lockstep::schema {

/// Stores batches of one layout.
class Sink {
 public:
  /// Makes the layout's table or columns first, if need be.
  Sink(SQLite::Database& db, const TableLayout& layout, const std::string& source_name,
       BatchTable& ranges);

  void append(std::int64_t run, const Batch& batch);

 private:
  SQLite::Database& db_;
  BatchTable& ranges_;
  BatchTable source_;
  std::optional<SQLite::Statement> rows_;
  std::optional<SQLite::Statement> ticks_;
};

class Connection {
 public:
  explicit Connection(std::unique_ptr<WritableFile> opened) : file(std::move(opened)) {}

  const std::unique_ptr<WritableFile> file;
  SQLite::Database& db = file->db();

  /// Reset, and with no values bound. `sql` must be a constant.
  SQLite::Statement& statement(const char* sql);

  Sink& sink(const TableLayout& layout);

  /// Also forgets the sinks, whose tables it may undo.
  void roll_back();

 private:
  BatchTable ranges_{
      db,
      "_batch_ranges",
      {{"tick", SqlType::integer}, {"start", SqlType::integer}, {"stop", SqlType::integer}}};
  std::map<const char*, SQLite::Statement> statements_;
  std::map<TableLayout, Sink> sinks_;
};

}  // namespace lockstep::schema
