#include <fmt/core.h>

#include <lockstep/schema/connection.hpp>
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

std::int64_t Store::last_id() const {
  SQLite::Statement last(connection_->db, sql::read::last_id);
  return last.executeStep() ? last.getColumn(0).getInt64() : 0;
}

}  // namespace lockstep::schema
