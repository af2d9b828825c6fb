// Copies a writer's write-ahead log into the database on another thread. That is where the disk is
// synced, which would otherwise take a third of the writer's time.
#pragma once

#include <SQLiteCpp/Database.h>

#include <future>
#include <optional>

namespace lockstep::schema {

class WalKeeper {
 public:
  /// Takes over from the connection's own automatic checkpoints, until the connection's work is
  /// done.
  explicit WalKeeper(SQLite::Database& db);
  WalKeeper(const WalKeeper&) = delete;
  WalKeeper& operator=(const WalKeeper&) = delete;
  ~WalKeeper();

  void after_commit();

 private:
  static constexpr int pages_to_copy = 512;       // 8 MiB
  static constexpr int pages_to_restart = 16384;  // 256 MiB

  SQLite::Database& db_;
  int pages_ = 0;  // In the log at the last commit.
  int restart_at_ = pages_to_restart;
  std::optional<SQLite::Database> copier_;
  std::future<void> copying_;
};

}  // namespace lockstep::schema
