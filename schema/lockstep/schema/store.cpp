#include <fmt/core.h>

#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/erasure.hpp>
#include <lockstep/schema/liveness.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/store.hpp>

namespace lockstep::schema {

Store::Store(const std::filesystem::path& file, Kind kind)
    : kind_(kind),
      connection_(std::make_shared<Connection>(open_for_writing(file, kind == Kind::lasting))) {}

std::int64_t Store::reserve_ids(std::int64_t count) {
  WriteTransaction transaction(connection_->db);
  connection_->db.exec(
      fmt::format(fmt::runtime(sql::write::reserve_ids), fmt::arg("count", count)));
  const std::int64_t first = last_id() - count + 1;
  transaction.commit();
  return first;
}

bool Store::explain_crashes(const std::string& error) {
  WriteTransaction transaction(connection_->db);
  mark_crashes(connection_->db);
  SQLite::Statement explain(connection_->db, sql::write::explain_crash);
  explain.bind(1, error);
  const int crashes = explain.exec();
  transaction.commit();
  return crashes > 0;
}

void Store::remove(const std::vector<std::int64_t>& runs) {
  SQLite::Database& db = connection_->db;
  WriteTransaction transaction(db);
  mark_crashes(db);
  for (const std::int64_t run : runs) {
    if (has_writer(db, run)) throw Refusal(fmt::format("run {} is being written", run));
    erase_run(db, run);
  }
  transaction.commit();
}

void Store::compact() { connection_->db.exec("VACUUM"); }

void Store::sync() {
  SQLite::Database& db = connection_->db;
  // A commit that changes something, under this setting, syncs the whole log.
  db.exec("PRAGMA synchronous = FULL");
  const int version = db.execAndGet("PRAGMA user_version").getInt();
  db.exec(fmt::format("PRAGMA user_version = {}", version));
}

std::int64_t Store::last_id() const {
  SQLite::Statement last(connection_->db, sql::read::last_id);
  return last.executeStep() ? last.getColumn(0).getInt64() : 0;
}

}  // namespace lockstep::schema
