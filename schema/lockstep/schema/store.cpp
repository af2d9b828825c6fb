#include <fmt/core.h>

#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/erasure.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/store.hpp>

namespace lockstep::schema {

Store::Store(const std::filesystem::path& file, FileKind kind)
    : connection_(std::make_shared<Connection>(open_for_writing(file, kind))) {}

std::string Store::name() const { return connection_->file->name(); }

std::int64_t Store::reserve_ids(std::int64_t count) {
  WriteTransaction transaction(*connection_->file);
  connection_->db.exec(
      fmt::format(fmt::runtime(sql::write::reserve_ids), fmt::arg("count", count)));
  const std::int64_t first = last_id() - count + 1;
  transaction.commit();
  return first;
}

bool Store::explain_crashes(const std::string& error) {
  WriteTransaction transaction(*connection_->file);
  mark_crashes(*connection_->file);
  SQLite::Statement explain(connection_->db, sql::write::explain_crash);
  explain.bind(1, error);
  const int crashes = explain.exec();
  transaction.commit();
  return crashes > 0;
}

void Store::remove(const std::vector<std::int64_t>& runs) {
  SQLite::Database& db = connection_->db;
  WriteTransaction transaction(*connection_->file);
  mark_crashes(*connection_->file);
  for (const std::int64_t run : runs) {
    if (has_writer(connection_->file->path(), run))
      throw Refusal(fmt::format("run {} is being written", run));
    erase_run(db, run);
  }
  transaction.commit();
}

void Store::compact() { connection_->db.exec("VACUUM"); }

void Store::sync() {
  connection_->file->sync_commits();
  WriteTransaction transaction(*connection_->file);
  connection_->db.exec(mark_as_ours());
  transaction.commit();
}

std::int64_t Store::last_id() const {
  SQLite::Statement last(connection_->db, sql::read::last_id);
  return last.executeStep() ? last.getColumn(0).getInt64() : 0;
}

}  // namespace lockstep::schema
