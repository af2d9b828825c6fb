#include <fmt/format.h>
#include <sqlite3.h>

#include <chrono>
#include <lockstep/schema/file/readable_file.hpp>
#include <lockstep/schema/file/wal_checkpointer.hpp>

namespace lockstep::detail::schema {

WalCheckpointer::WalCheckpointer(SQLite::Database& db, FileTracker& tracker)
    : db_(db), tracker_(tracker), page_size_(db.execAndGet("PRAGMA page_size").getInt()) {
  const auto note_pages = [](void* pages, sqlite3* /*db*/, const char* /*name*/, int count) {
    *static_cast<int*>(pages) = count;
    return SQLITE_OK;
  };
  sqlite3_wal_hook(db.getHandle(), note_pages, &pages_);
  // A long reader makes the log grow. With this limit, SQLite shrinks the log when it restarts it.
  db.exec(fmt::format("PRAGMA journal_size_limit = {}", bytes_to_restart + (bytes_to_restart / 4)));
}

WalCheckpointer::~WalCheckpointer() {
  sqlite3_wal_hook(db_.getHandle(), nullptr, nullptr);
  if (copying_.valid()) copying_.wait();
  // Closing would do this too, but under a lock that turns readers away.
  if (pages_ > 0 && is_connected() && copy_beside_writers()) shrink_log();
}

// A reader that stays connected would keep the log's file at its largest. The first commit after
// a complete checkpoint cuts it back.
void WalCheckpointer::shrink_log() {
  std::error_code error;
  if (std::filesystem::file_size(tracker_.path() + "-wal", error) < bytes_to_copy || error) return;
  sqlite3_busy_timeout(db_.getHandle(), 0);
  db_.tryExec("PRAGMA journal_size_limit = 0");
  db_.tryExec(mark_as_ours());
}

bool WalCheckpointer::is_connected() {
  if (tracker_.check() != FileTracker::State::in_place) return false;
  try {
    for (std::optional<SQLite::Database>* connection : {&copier_, &guard_}) {
      if (*connection) continue;
      SQLite::Database opened = connect(uri_of(tracker_.path()), SQLite::OPEN_READWRITE);
      opened.exec("PRAGMA user_version");  // A connection finds the log when it first reads.
      *connection = std::move(opened);
    }
  } catch (const SQLite::Exception&) {
    return false;
  }
  return true;
}

bool WalCheckpointer::copy() {
  if (tracker_.check() != FileTracker::State::in_place || is_sealed(tracker_.path())) return false;
  int pages = 0;
  int copied = 0;
  return sqlite3_wal_checkpoint_v2(copier_->getHandle(), "main", SQLITE_CHECKPOINT_PASSIVE, &pages,
                                   &copied) == SQLITE_OK &&
         copied == pages;
}

bool WalCheckpointer::copy_beside_writers() {
  const bool whole = guard_->tryExec("BEGIN; PRAGMA user_version") == SQLITE_OK && copy();
  guard_->tryExec("ROLLBACK");
  return whole;
}

// The log starts again only if all of it is copied, which needs the writers to stand still.
bool WalCheckpointer::copy_while_writers_wait() {
  if (db_.tryExec("BEGIN IMMEDIATE") != SQLITE_OK) return false;
  bool whole = copy();
  for (int turn = 0; turn < 100 && !whole; ++turn, whole = copy())  // Short queries end meanwhile.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  db_.tryExec("ROLLBACK");
  return whole;
}

void WalCheckpointer::after_commit() {
  const std::int64_t bytes = pages_ * page_size_;
  if (bytes < bytes_to_copy || !is_connected()) return;
  if (bytes >= restart_at_) {
    if (copying_.valid()) copying_.wait();
    // A long query prevents a restart. The next try is put off, so that not every commit waits for
    // it.
    restart_at_ = copy_while_writers_wait() ? bytes_to_restart : 2 * bytes;
  } else if (!uses_thread_) {
    copy_beside_writers();
  } else if (!copying_.valid() ||
             copying_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    copying_ = std::async(std::launch::async, [this] { copy_beside_writers(); });
  }
}

}  // namespace lockstep::detail::schema
