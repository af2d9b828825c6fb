#include <fmt/format.h>
#include <sqlite3.h>

#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/database.hpp>
#include <lockstep/schema/functions.hpp>
#include <lockstep/schema/liveness.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>
#include <thread>

namespace lockstep::schema {
namespace {

constexpr int application_id = 0x4c6b5374;  // "LkSt"
constexpr int format_version = 1;

// Waits for a lock for ten minutes. SQLite's own handler backs off to long sleeps, and would keep
// missing the short gaps between a busy writer's transactions.
int keep_waiting(void* /*context*/, int attempts) {
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return attempts < 600'000 ? 1 : 0;
}

SQLite::Database connect(const std::filesystem::path& file, int flags) {
  if (std::filesystem::is_directory(file)) throw Refusal(file.string() + " is a folder");
  // Absolute, or SQLite would give names such as ":memory:" and "file:x" a meaning of its own.
  SQLite::Database db(std::filesystem::absolute(file).string(), flags | SQLite::OPEN_NOMUTEX);
  sqlite3_busy_handler(db.getHandle(), keep_waiting, nullptr);
  // Otherwise a misspelt "column" is read as a string.
  sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  return db;
}

// Whether the file has our tables. It is refused unless it does or is blank.
bool has_tables(SQLite::Database& db, const std::filesystem::path& file) {
  try {
    SQLite::Statement identity(db, sql::read::identity);
    identity.executeStep();
    const int application = identity.getColumn(0);
    const int version = identity.getColumn(1);
    if (application == 0 && version == 0 && identity.getColumn(2).getInt() == 0) return false;
    if (application == application_id && version == format_version) return true;
    if (application == application_id) {
      throw Refusal(fmt::format("{} has format version {}, and this program reads version {}",
                                file.string(), version, format_version));
    }
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() != SQLITE_NOTADB) throw;
  }
  throw Refusal(file.string() + " is not a Lockstep database");
}

void use_write_ahead_log(SQLite::Database& db) {
  // This change fails at once, rather than wait, if another process is making it too.
  for (int attempts = 0; db.tryExec("PRAGMA journal_mode = WAL") != SQLITE_OK; ++attempts) {
    if (db.getErrorCode() != SQLITE_BUSY || keep_waiting(nullptr, attempts) == 0) {
      throw SQLite::Exception(db.getHandle());
    }
  }
}

void create_tables(SQLite::Database& db) {
  db.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id,
                      format_version));
  db.exec(sql::layout::version_1);
  db.exec(sql::layout::sweep_summary);
  for (const char* name : {"fingerprints", "messages", "metrics", "task_states"}) {
    prepare_series(db, {name, {}, Destination::builtin_series});
  }
}

// A reader cannot mark crashed runs in the file, so it gets a view that does.
void show_crashes(SQLite::Database& db) {
  const std::vector<std::int64_t> crashed = abandoned_runs(db);
  if (crashed.empty()) return;
  std::vector<std::string> columns;
  for (const StoredColumn& column : stored_columns(db, "runs")) {
    columns.push_back(column.name != "status"
                          ? identifier(column.name)
                          : fmt::format("iif(status = 'running' AND id IN ({}), 'crashed', status)"
                                        " AS status",
                                        fmt::join(crashed, ", ")));
  }
  db.exec(fmt::format(fmt::runtime(sql::read::true_status),
                      fmt::arg("columns", fmt::join(columns, ", "))));
}

}  // namespace

SQLite::Database open_for_writing(const std::filesystem::path& file, bool synced) {
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  if (!std::filesystem::is_directory(folder)) {
    throw Refusal(
        fmt::format("cannot create {}: there is no folder {}", file.string(), folder.string()));
  }
  SQLite::Database db = connect(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  const bool ready = has_tables(db, file);
  // Large pages suit long series, and small ones the many small commits of a scratch file.
  db.exec(
      synced
          ? "PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL"
          : "PRAGMA page_size = 4096; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE");
  use_write_ahead_log(db);
  if (!ready) {
    WriteTransaction transaction(db);
    if (!has_tables(db, file)) create_tables(db);
    transaction.commit();
  }
  return db;
}

SQLite::Database open_for_reading(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) throw Refusal("there is no database " + file.string());
  // Not opened read-only, because such a connection leaves -wal and -shm files behind.
  SQLite::Database db = connect(file, SQLite::OPEN_READWRITE);
  if (!has_tables(db, file)) throw Refusal(file.string() + " holds no runs yet");
  show_crashes(db);
  add_functions(db.getHandle());
  db.exec("PRAGMA query_only = ON");
  return db;
}

bool is_blank(const std::filesystem::path& file) {
  SQLite::Database db = connect(file, SQLite::OPEN_READWRITE);
  return !has_tables(db, file);
}

std::string identifier(std::string_view name) {
  return '"' + boost::replace_all_copy(std::string(name), "\"", "\"\"") + '"';
}

}  // namespace lockstep::schema
