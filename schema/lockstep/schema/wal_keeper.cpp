#include <sqlite3.h>

#include <chrono>
#include <lockstep/schema/wal_keeper.hpp>

namespace lockstep::schema {
namespace {

// A failure loses nothing: the pages stay in the log, for a later checkpoint to copy.
bool checkpoint(SQLite::Database& db, int mode) {
  return sqlite3_wal_checkpoint_v2(db.getHandle(), "main", mode, nullptr, nullptr) == SQLITE_OK;
}

}  // namespace

WalKeeper::WalKeeper(SQLite::Database& db) : db_(db) {
  const auto note_pages = [](void* pages, sqlite3* /*db*/, const char* /*name*/, int count) {
    *static_cast<int*>(pages) = count;
    return SQLITE_OK;
  };
  sqlite3_wal_hook(db.getHandle(), note_pages, &pages_);
  // When the log starts again, it gives back what a long reader made it grow by.
  db.exec("PRAGMA journal_size_limit = 335544320");
}

WalKeeper::~WalKeeper() {
  sqlite3_wal_hook(db_.getHandle(), nullptr, nullptr);
  if (copying_.valid()) copying_.wait();
  // Closing would do this too, but under a lock that turns readers away.
  checkpoint(db_, SQLITE_CHECKPOINT_PASSIVE);
  // A reader that stays connected would keep the log's file at its largest. This waits for nobody.
  sqlite3_busy_timeout(db_.getHandle(), 0);
  checkpoint(db_, SQLITE_CHECKPOINT_TRUNCATE);
}

void WalKeeper::after_commit() {
  if (pages_ < pages_to_copy) return;
  if (!copier_) {
    copier_.emplace(sqlite3_db_filename(db_.getHandle(), "main"),
                    SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX, 1000);
    copier_->tryExec("PRAGMA user_version");  // A connection finds the log when it first reads.
  }
  if (pages_ >= restart_at_) {
    // The log starts again only if all is copied, which needs the writers to stand still. A long
    // reader prevents it, and must not hold up every commit.
    if (copying_.valid()) copying_.wait();
    restart_at_ = checkpoint(*copier_, SQLITE_CHECKPOINT_RESTART) ? pages_to_restart : 2 * pages_;
  } else if (!copying_.valid() ||
             copying_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    copying_ =
        std::async(std::launch::async, [this] { checkpoint(*copier_, SQLITE_CHECKPOINT_PASSIVE); });
  }
}

}  // namespace lockstep::schema
