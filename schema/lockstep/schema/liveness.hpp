// Tells a run that is being written from one whose writer is gone. A writer locks a file beside
// the database, and the system drops the lock however the process ends.
#pragma once

#include <SQLiteCpp/Database.h>

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::schema {

class RunLock {
 public:
  /// Inside a write transaction, for a run that has no writer.
  RunLock(SQLite::Database& db, std::int64_t run);
  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

 private:
  std::string path_;
  int descriptor_;
};

bool has_writer(SQLite::Database& db, std::int64_t run);

/// Runs that read as running, but have no writer. One may have ended well in the meantime.
std::vector<std::int64_t> abandoned_runs(SQLite::Database& db);

/// Marks those runs as crashed, inside the caller's write transaction.
void mark_crashes(SQLite::Database& db);

}  // namespace lockstep::schema
