#include <lockstep/schema/file/claim.hpp>
#include <lockstep/schema/file/readable_file.hpp>
#include <lockstep/schema/values/records.hpp>

namespace lockstep::detail::schema {
namespace {

// A reader that may create nothing can still lock a byte of the folder.
Descriptor folder_of(const std::string& path) {
  return {std::filesystem::path(path).parent_path(), O_RDONLY | O_DIRECTORY};
}

std::int64_t seal_byte(const std::string& path) {
  return static_cast<std::int64_t>(id_of(path).value_or(FileId()).second % (1ULL << 62));
}

bool may_write(const std::filesystem::path& path) {
  return access(path.parent_path().c_str(), W_OK) == 0 && access(path.c_str(), W_OK) == 0;
}

}  // namespace

bool is_sealed(const std::string& path) { return folder_of(path).is_locked(seal_byte(path)); }

void wait_for_moved_log(const std::string& path) {
  constexpr int most_attempts = 500;
  const auto lacks_log = [&] { return id_of(path) && !id_of(path + "-wal") && !is_sealed(path); };
  if (!lacks_log()) return;
  SQLite::Database db = connect(uri_of(path), SQLite::OPEN_READWRITE);
  for (int attempts = 0; attempts < most_attempts && is_open_elsewhere(db) && lacks_log();)
    keep_waiting(++attempts);
}

ReadableFile::ReadableFile(const std::filesystem::path& file)
    : name_(file), path_(full_path(file)), inode_(path_, O_PATH) {
  if (!inode_ || name_ == no_database) throw Refusal("there is no database " + name_);
  naming(name_, [&] {
    if (was_abandoned_elsewhere(path_)) {
      // Its writer may only be suspended, so it is for the next writer to take the file over.
      access_ = Access::abandoned;
      uri_ = uri_of(path_, id_of(path_ + "-wal") ? "mode=ro&readonly_shm=1" : "immutable=1");
      db_ = connect(uri_, SQLite::OPEN_READONLY);
    } else if (may_write(path_)) {
      wait_for_moved_log(path_);
      // Not read-only, because such a connection leaves -wal and -shm files behind.
      db_ = connect(uri_ = uri_of(path_), SQLite::OPEN_READWRITE);
    } else {
      open_without_permission();
    }
  });
  seen_ = modified_at();
}

// This reader must not create a log. If there is none, it seals the file: it takes a lock that
// tells writers to keep their changes in their log. A writer makes its log before it looks for a
// seal, and the reader seals before it looks for a log. So at least one of them sees the other.
void ReadableFile::open_without_permission() {
  seal_ = folder_of(path_);
  std::ignore = seal_.lock(seal_byte(path_), F_RDLCK);
  SQLite::Database sealed = connect(uri_of(path_, "immutable=1"), SQLite::OPEN_READONLY);
  // This keeps any program from copying or removing a log as it closes.
  for (int attempts = 0; !take_shared_lock(sealed) && keep_waiting(attempts);) ++attempts;
  if (!id_of(path_ + "-wal")) {
    access_ = Access::sealed;
    uri_ = uri_of(path_, "immutable=1");
    db_ = std::move(sealed);
    return;
  }
  access_ = Access::read_only;
  db_ = connect(uri_ = uri_of(path_, "mode=ro"), SQLite::OPEN_READONLY);
  db_->exec("PRAGMA user_version");  // While the log is sure to be there.
  seal_ = {};
}

ReadableFile::~ReadableFile() {
  // Another host may have begun to write since this opened.
  if (access_ != Access::shared || is_claimed_elsewhere(path_)) leave_log_alone(*db_);
}

std::pair<std::int64_t, std::int64_t> ReadableFile::modified_at() const {
  const timespec time = inode_.facts().st_mtim;
  return {time.tv_sec, time.tv_nsec};
}

void ReadableFile::check_unchanged() {
  const auto now = modified_at();
  if (now == seen_) return;
  if (access_ == Access::sealed || access_ == Access::abandoned || is_claimed_elsewhere(path_)) {
    throw std::runtime_error(
        name_ + " was changed by another program or host while it was being read; try again");
  }
  seen_ = now;
}

}  // namespace lockstep::detail::schema
