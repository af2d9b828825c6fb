#include <fmt/format.h>
#include <sqlite3.h>

#include <lockstep/schema/file/readable_file.hpp>
#include <lockstep/schema/file/writable_file.hpp>

namespace lockstep::detail::schema {
namespace {

void use_write_ahead_log(SQLite::Database& db) {
  // This change fails at once, rather than wait, if another process is making it too.
  for (int attempts = 0; db.tryExec("PRAGMA journal_mode = WAL") != SQLITE_OK; ++attempts) {
    if (db.getErrorCode() != SQLITE_BUSY || !keep_waiting(attempts))
      throw SQLite::Exception(db.getHandle());
  }
  db.exec("PRAGMA user_version");  // The log is made at the first read.
}

}  // namespace

WritableFile::WritableFile(const std::filesystem::path& file, FileKind kind,
                           const std::function<void(SQLite::Database&)>& vet)
    : kind_(kind), name_(file) {
  if (kind == FileKind::discarded) {
    vet(db_.emplace(no_database, SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX | SQLite::OPEN_URI));
    return;
  }
  path_ = full_path(file);
  const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
  if (kind == FileKind::scratch)
    name_ = fmt::format("the temporary folder {} (TMPDIR chooses it)", folder.string());
  if (!is_directory(folder))
    throw Refusal(fmt::format("cannot create {}: there is no folder {}", name_, folder.string()));
  if (access(path_.c_str(), W_OK) != 0 && errno != ENOENT)
    throw std::system_error(errno, std::generic_category(), "cannot write " + name_);
  naming(name_, [&] {
    if (kind == FileKind::lasting) {
      wait_for_moved_log(path_);
      tracker_.emplace(path_);
    }
    open(vet);
  });
}

void WritableFile::open(const std::function<void(SQLite::Database&)>& vet) {
  db_ = connect(uri_of(path_), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  vet(*db_);
  // Large pages suit long series, and small ones the many small commits of a scratch file.
  db_->exec(tracker_ ? "PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL"
                     : "PRAGMA page_size = 4096; PRAGMA synchronous = OFF; "
                       "PRAGMA locking_mode = EXCLUSIVE; PRAGMA wal_autocheckpoint = 1000");
  // The cache keeps the rows that later events complete.
  db_->exec("PRAGMA secure_delete = OFF; PRAGMA cache_size = -16000");
  use_write_ahead_log(*db_);
  if (!tracker_) return;
  tracker_->start_tracking();
  checkpointer_.emplace(*db_, *tracker_);
}

WritableFile::~WritableFile() {
  roll_back();
  if (!tracker_) return;
  const bool in_place = tracker_->check() == FileTracker::State::in_place;
  if (!in_place) leave_log_alone(*db_);
  checkpointer_.reset();
  db_.reset();
  if (!in_place || path() == path_) return;
  // SQLite removes the log only when it closes a file by its present name.
  try {
    connect(uri_of(path()), SQLite::OPEN_READWRITE).exec("PRAGMA user_version");
  } catch (const SQLite::Exception&) {  // NOLINT(bugprone-empty-catch): then the log stays.
  }
}

bool WritableFile::in_transaction() const { return sqlite3_get_autocommit(db_->getHandle()) == 0; }

void WritableFile::begin() {
  if (in_transaction()) return;
  if (!loss_.empty()) throw std::runtime_error(loss_);
  db_->exec("BEGIN IMMEDIATE");
}

void WritableFile::commit() {
  if (tracker_ && tracker_->check() == FileTracker::State::taken_over) {
    roll_back();
    loss_ = fmt::format("{}{} was removed, or taken over by another host", name(), claim_suffix);
    throw std::runtime_error(loss_);
  }
  db_->exec("COMMIT");
  if (!tracker_) return;
  require_in_place();
  checkpointer_->after_commit();
}

void WritableFile::sync_commits() {
  if (tracker_) db_->exec("PRAGMA synchronous = FULL");
}

void WritableFile::roll_back() noexcept {
  if (in_transaction()) db_->tryExec("ROLLBACK");
}

void WritableFile::require_in_place() {
  if (tracker_->check() != FileTracker::State::unreachable) return;
  loss_ = fmt::format("{} or its log was removed or replaced while it was being written; {}",
                      name(), rescue());
  throw std::runtime_error(loss_);
}

// This connection can still read all of it.
std::string WritableFile::rescue() {
  const std::filesystem::path old = path();
  const std::filesystem::path folder =
      is_directory(old.parent_path()) ? old.parent_path() : std::filesystem::temp_directory_path();
  const std::string copy = folder / fmt::format("{}-rescued-{}.db", old.stem().string(), getpid());
  try {
    SQLite::Statement vacuum(*db_, "VACUUM main INTO ?");
    vacuum.bind(1, copy);
    vacuum.exec();
    fsync(Descriptor(copy, O_RDONLY).number());
  } catch (const SQLite::Exception& error) {
    return fmt::format("its runs could not be saved as {}: {}", copy, error.what());
  }
  tracker_->remove_old_log();
  return "all that it held is now in " + copy;
}

void WritableFile::copy_log_on_another_thread() {
  if (checkpointer_) checkpointer_->copy_on_another_thread();
}

}  // namespace lockstep::detail::schema
