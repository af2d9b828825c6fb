#include <fmt/format.h>
#include <sqlite3.h>

#include <chrono>
#include <lockstep/schema/file/connect.hpp>
#include <lockstep/schema/values/records.hpp>
#include <thread>

namespace lockstep::detail::schema {
namespace {

sqlite3_file& file_of(SQLite::Database& db) {
  sqlite3_file* file = nullptr;
  db.check(sqlite3_file_control(db.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                                static_cast<void*>(&file)));
  return *file;
}

}  // namespace

std::string full_path(const std::filesystem::path& file) {
  if (std::filesystem::is_directory(file)) throw Refusal(file.string() + " is a folder");
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file));
}

std::string uri_of(const std::string& path, const std::string& options) {
  std::string uri = "file://";
  for (const char letter : path) {
    uri += letter == '%' || letter == '?' || letter == '#' ? fmt::format("%{:02X}", letter)
                                                           : std::string(1, letter);
  }
  return uri + '?' + options;
}

// SQLite's own handler backs off to long sleeps, and would keep missing the short gaps between a
// busy writer's transactions.
bool keep_waiting(int attempts) {
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return attempts < 600'000;
}

SQLite::Database connect(const std::string& uri, int flags) {
  SQLite::Database db(uri, flags | SQLite::OPEN_NOMUTEX | SQLite::OPEN_URI);
  sqlite3_busy_handler(
      db.getHandle(), [](void*, int attempts) { return int{keep_waiting(attempts)}; }, nullptr);
  sqlite3_wal_autocheckpoint(db.getHandle(), 0);  // See WalCheckpointer.
  // Otherwise a misspelt "column" is read as a string.
  sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  return db;
}

bool is_open_elsewhere(SQLite::Database& db) {
  sqlite3_file& file = file_of(db);
  const bool busy = !take_shared_lock(db) ||
                    file.pMethods->xLock(&file, SQLITE_LOCK_RESERVED) == SQLITE_BUSY ||
                    file.pMethods->xLock(&file, SQLITE_LOCK_EXCLUSIVE) == SQLITE_BUSY;
  file.pMethods->xUnlock(&file, SQLITE_LOCK_NONE);
  return busy;
}

bool take_shared_lock(SQLite::Database& db) {
  sqlite3_file& file = file_of(db);
  return file.pMethods->xLock(&file, SQLITE_LOCK_SHARED) != SQLITE_BUSY;
}

void leave_log_alone(SQLite::Database& db) {
  sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void rethrow_naming(const std::string& file) {
  try {
    throw;
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_NOTADB) throw Refusal(file + " is not a Lockstep database");
    throw std::runtime_error(
        fmt::format("{}: {}{}", file, error.what(),
                    error.getErrorCode() == SQLITE_CORRUPT ? "; it may have been cut short" : ""));
  }
}

}  // namespace lockstep::detail::schema
