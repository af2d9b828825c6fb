#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Statement.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <lockstep/schema/liveness.hpp>
#include <lockstep/schema/sql.hpp>
#include <system_error>

namespace lockstep::schema {
namespace {

// Not a lock on the database itself: closing a second descriptor would drop SQLite's own locks.
std::string lock_path(SQLite::Database& db, std::int64_t run) {
  return fmt::format("{}-run{}", sqlite3_db_filename(db.getHandle(), "main"), run);
}

}  // namespace

bool has_writer(SQLite::Database& db, std::int64_t run) {
  const int descriptor = ::open(lock_path(db, run).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno != ENOENT;
  const bool locked = ::flock(descriptor, LOCK_SH | LOCK_NB) != 0;
  ::close(descriptor);
  return locked;
}

RunLock::RunLock(SQLite::Database& db, std::int64_t run)
    : path_(lock_path(db, run)),
      descriptor_(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  // It waits only for readers, each of which holds the lock for a moment to see if it is free.
  if (descriptor_ >= 0 && ::flock(descriptor_, LOCK_EX) == 0) return;
  const int cause = errno;
  ::close(descriptor_);
  throw std::system_error(cause, std::generic_category(), "cannot lock " + path_);
}

RunLock::~RunLock() {
  ::unlink(path_.c_str());
  ::close(descriptor_);
}

std::vector<std::int64_t> abandoned_runs(SQLite::Database& db) {
  std::vector<std::int64_t> abandoned;
  for (SQLite::Statement running(db, sql::read::running); running.executeStep();) {
    const std::int64_t run = running.getColumn(0).getInt64();
    if (!has_writer(db, run)) abandoned.push_back(run);
  }
  return abandoned;
}

void mark_crashes(SQLite::Database& db) {
  for (const std::int64_t run : abandoned_runs(db)) {
    SQLite::Statement mark(db, sql::write::crashed);
    mark.bind(1, run);
    mark.exec();
    ::unlink(lock_path(db, run).c_str());
  }
}

}  // namespace lockstep::schema
