#include <fmt/core.h>

#include <lockstep/schema/database.hpp>
#include <lockstep/schema/liveness.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/store.hpp>

namespace lockstep::schema {

Store::Store(const std::filesystem::path& file, Kind kind)
    : kind_(kind),
      db_(std::make_shared<SQLite::Database>(open_for_writing(file, kind == Kind::lasting))) {}

std::int64_t Store::reserve_ids(std::int64_t count) {
  WriteTransaction transaction(*db_);
  db_->exec(fmt::format(fmt::runtime(sql::write::reserve_ids), fmt::arg("count", count)));
  const std::int64_t first = last_id() - count + 1;
  transaction.commit();
  return first;
}

bool Store::explain_crashes(const std::string& error) {
  WriteTransaction transaction(*db_);
  mark_crashes(*db_);
  SQLite::Statement explain(*db_, sql::write::explain_crash);
  explain.bind(1, error);
  const int crashes = explain.exec();
  transaction.commit();
  return crashes > 0;
}

std::int64_t Store::last_id() const {
  SQLite::Statement last(*db_, sql::read::last_id);
  return last.executeStep() ? last.getColumn(0).getInt64() : 0;
}

}  // namespace lockstep::schema
