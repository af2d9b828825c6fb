// What all connections have in common, whether they read or write.
#pragma once

#include <SQLiteCpp/SQLiteCpp.h>

#include <filesystem>
#include <string>

namespace lockstep::detail::schema {

inline constexpr int application_id = 0x4c6b5374;  // "LkSt"

/// SQL that marks a file as Lockstep's. It also serves as the smallest possible write.
inline const std::string& mark_as_ours() {
  static const std::string sql = "PRAGMA application_id = " + std::to_string(application_id);
  return sql;
}

/// Absolute and without links, as SQLite has it when it names the log.
std::string full_path(const std::filesystem::path& file);

/// The path as a file: URI, with `options` as its query string.
std::string uri_of(const std::string& path, const std::string& options = "");

/// Opens a file without reading it yet. The connection waits for locks, and never checkpoints by
/// itself before it closes.
SQLite::Database connect(const std::string& uri, int flags);

/// Sleeps for a moment. Returns false once `attempts` of them add up to ten minutes.
bool keep_waiting(int attempts);

/// Whether any connection holds the file open, under any name. `db` must not have read it yet.
bool is_open_elsewhere(SQLite::Database& db);

/// Takes the lock that SQLite's own readers hold. Returns false if that has to wait.
bool take_shared_lock(SQLite::Database& db);

/// Stops the connection from copying or removing the log when it closes.
void leave_log_alone(SQLite::Database& db);

/// Throws an error of SQLite's again, with the name of the file and the likely cause.
[[noreturn]] void rethrow_naming(const std::string& file);

auto naming(const std::string& file, auto work) {
  try {
    return work();
  } catch (...) {
    rethrow_naming(file);
  }
}

}  // namespace lockstep::detail::schema
