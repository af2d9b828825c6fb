// Copies a writer's write-ahead log into the database, which SQLite calls a checkpoint.
//
// Up to SQLite 3.51.2, a checkpoint corrupts the file if any writer starts the log again at the
// wrong moment. No writer can do that while a transaction is reading from the log, so one is open
// during each checkpoint.
#pragma once

#include <future>
#include <lockstep/schema/file/connect.hpp>
#include <lockstep/schema/file/file_tracker.hpp>

namespace lockstep::detail::schema {

class WalCheckpointer {
 public:
  /// For the commits of `db`.
  WalCheckpointer(SQLite::Database& db, FileTracker& tracker);
  WalCheckpointer(const WalCheckpointer&) = delete;
  WalCheckpointer& operator=(const WalCheckpointer&) = delete;
  ~WalCheckpointer();

  /// A checkpoint syncs the disk, which would otherwise take a third of the writer's time. Do not
  /// call this in a process that will fork.
  void copy_on_another_thread() { uses_thread_ = true; }

  void after_commit();

 private:
  static constexpr std::int64_t bytes_to_copy = 8 << 20;
  static constexpr std::int64_t bytes_to_restart = 64 << 20;

  // Each returns whether the whole log is now in the database. A failure loses nothing: the pages
  // stay in the log, for a later checkpoint.
  bool copy();
  bool copy_beside_writers();
  bool copy_while_writers_wait();

  bool is_connected();
  void shrink_log();

  SQLite::Database& db_;
  FileTracker& tracker_;
  std::int64_t page_size_;
  int pages_ = 0;  // In the log at the last commit.
  std::int64_t restart_at_ = bytes_to_restart;
  bool uses_thread_ = false;
  std::optional<SQLite::Database> copier_;
  std::optional<SQLite::Database> guard_;
  std::future<void> copying_;
};

}  // namespace lockstep::detail::schema
