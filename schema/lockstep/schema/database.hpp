// Opens a file of runs, creating it or checking its format.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>
#include <lockstep/schema/names.hpp>
#include <lockstep/schema/records.hpp>
#include <string>
#include <string_view>

namespace lockstep::schema {

/// Creates the file if need be. Any number of processes may do so at once.
SQLite::Database open_for_writing(const std::filesystem::path& file, bool synced);

/// Creates nothing, and the connection cannot write.
SQLite::Database open_for_reading(const std::filesystem::path& file);

/// How to name a file that is attached in order to read it.
std::string uri_for_reading(const std::filesystem::path& file);

/// Takes the write lock at once, and rolls back unless it is committed.
class WriteTransaction {
 public:
  explicit WriteTransaction(SQLite::Database& db) : db_(&db) { db.exec("BEGIN IMMEDIATE"); }
  WriteTransaction(const WriteTransaction&) = delete;
  WriteTransaction& operator=(const WriteTransaction&) = delete;
  ~WriteTransaction() {
    if (db_ != nullptr) db_->tryExec("ROLLBACK");
  }

  void commit() {
    db_->exec("COMMIT");
    db_ = nullptr;
  }

 private:
  SQLite::Database* db_;
};

}  // namespace lockstep::schema
