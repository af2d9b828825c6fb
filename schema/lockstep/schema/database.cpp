#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/database.hpp>
#include <lockstep/schema/functions.hpp>
#include <lockstep/schema/liveness.hpp>
#include <lockstep/schema/migration.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>
#include <thread>

namespace lockstep::schema {
namespace {

constexpr int application_id = 0x4c6b5374;  // "LkSt"

// Waits for a lock for ten minutes. SQLite's own handler backs off to long sleeps, and would keep
// missing the short gaps between a busy writer's transactions.
int keep_waiting(void* /*context*/, int attempts) {
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return attempts < 600'000 ? 1 : 0;
}

// SQLite cannot read a file with a write-ahead log where it may not create the log's index. If
// there is no log, nobody is writing, and it can be told to read the file as it is.
std::string uri_of(const std::filesystem::path& file, bool for_reading) {
  const std::filesystem::path path =
      std::filesystem::weakly_canonical(std::filesystem::absolute(file));
  std::string uri = "file://";
  for (const char letter : path.string()) {
    uri += letter == '%' || letter == '?' || letter == '#' ? fmt::format("%{:02X}", letter)
                                                           : std::string(1, letter);
  }
  const bool sealed =
      for_reading &&
      (access(path.parent_path().c_str(), W_OK) != 0 || access(path.c_str(), W_OK) != 0) &&
      !std::filesystem::exists(path.string() + "-wal");
  return sealed ? uri + "?immutable=1" : uri;
}

SQLite::Database connect(const std::filesystem::path& file, int flags) {
  if (std::filesystem::is_directory(file)) throw Refusal(file.string() + " is a folder");
  // As an absolute path, or SQLite would give names such as ":memory:" a meaning of its own.
  SQLite::Database db(uri_of(file, (flags & SQLite::OPEN_CREATE) == 0),
                      flags | SQLite::OPEN_NOMUTEX | SQLite::OPEN_URI);
  sqlite3_busy_handler(db.getHandle(), keep_waiting, nullptr);
  // Otherwise a misspelt "column" is read as a string.
  sqlite3_db_config(db.getHandle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  return db;
}

// SQLite's messages do not say which file they are about.
auto naming(const std::filesystem::path& file, auto work) {
  try {
    return work();
  } catch (const SQLite::Exception& error) {
    throw std::runtime_error(
        fmt::format("{}: {}{}", file.string(), error.what(),
                    error.getErrorCode() == SQLITE_CORRUPT ? "; it may have been cut short" : ""));
  }
}

// 0 for a blank file. Any other is refused unless it is ours, and of a version that is known.
std::size_t version_of(SQLite::Database& db, const std::filesystem::path& file,
                       Migrations scripts) {
  try {
    SQLite::Statement identity(db, sql::read::identity);
    identity.executeStep();
    const int application = identity.getColumn(0);
    const int version = identity.getColumn(1);
    if (application == 0 && version == 0 && identity.getColumn(2).getInt() == 0) return 0;
    if (application == application_id && version >= 1 && version <= std::ssize(scripts) + 1)
      return version;
    if (application == application_id) {
      throw Refusal(fmt::format("{} has format version {}, and this program reads up to version {}",
                                file.string(), version, scripts.size() + 1));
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
  db.exec(fmt::format("PRAGMA application_id = {}", application_id));
  db.exec(sql::layout::version_1);
  db.exec(sql::layout::sweep_summary);
  for (const char* name : {"fingerprints", "messages", "metrics", "task_states"}) {
    prepare_series(db, {name, {}, Destination::builtin_series});
  }
}

// Another process may be doing the same, so the version is read again under the lock.
void bring_up_to_date(SQLite::Database& db, const std::filesystem::path& file, Migrations scripts) {
  if (version_of(db, file, scripts) > scripts.size()) return;
  WriteTransaction transaction(db);
  const std::size_t version = version_of(db, file, scripts);
  if (version == 0) create_tables(db);
  for (const char* script : scripts.subspan(std::max<std::size_t>(version, 1) - 1)) db.exec(script);
  db.exec(fmt::format("PRAGMA user_version = {}", scripts.size() + 1));
  transaction.commit();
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
  return naming(file, [&] {
    SQLite::Database db = connect(file, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    version_of(db, file, migrations);
    // Large pages suit long series, and small ones the many small commits of a scratch file.
    db.exec(
        synced
            ? "PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL"
            : "PRAGMA page_size = 4096; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE");
    db.exec("PRAGMA secure_delete = OFF");
    use_write_ahead_log(db);
    bring_up_to_date(db, file, migrations);
    return db;
  });
}

SQLite::Database open_for_reading(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) throw Refusal("there is no database " + file.string());
  return naming(file, [&] {
    // Not opened read-only, because such a connection leaves -wal and -shm files behind.
    SQLite::Database db = connect(file, SQLite::OPEN_READWRITE);
    if (version_of(db, file, migrations) == 0) throw Refusal(file.string() + " holds no runs yet");
    bring_up_to_date(db, file, migrations);
    show_crashes(db);
    add_functions(db.getHandle());
    db.exec("PRAGMA query_only = ON");
    return db;
  });
}

std::string uri_for_reading(const std::filesystem::path& file) { return uri_of(file, true); }

bool is_blank(const std::filesystem::path& file) {
  return naming(file, [&] {
    SQLite::Database db = connect(file, SQLite::OPEN_READWRITE);
    return version_of(db, file, migrations) == 0;
  });
}

void migrate(const std::filesystem::path& file, Migrations scripts) {
  naming(file, [&] {
    SQLite::Database db = connect(file, SQLite::OPEN_READWRITE);
    bring_up_to_date(db, file, scripts);
  });
}

std::string identifier(std::string_view name) {
  return '"' + boost::replace_all_copy(std::string(name), "\"", "\"\"") + '"';
}

}  // namespace lockstep::schema
