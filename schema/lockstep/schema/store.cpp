#include <fmt/format.h>

#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/store.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::schema {

Store::Store(const std::filesystem::path& file, FileKind kind)
    : connection_(std::make_shared<Connection>(
          open_for_writing(file, file == no_database ? FileKind::discarded : kind))) {}

std::string Store::name() const { return connection_->file->name(); }

void Store::require_free(const std::set<std::string>& series) const {
  for (const std::string& name : series) connection_->layout.require_free(readable(name));
}

std::int64_t Store::reserve_ids(std::int64_t count) {
  return in_transaction(*connection_->file, [&] {
    const std::int64_t last = last_id();
    // AUTOINCREMENT gives no id up to the one in this table.
    connection_->statements.run("DELETE FROM sqlite_sequence WHERE name = 'runs'");
    connection_->statements.run("INSERT INTO sqlite_sequence VALUES ('runs', ?)", {last + count});
    return last + 1;
  });
}

bool Store::explain_crashes(const std::string& error) {
  return in_transaction(*connection_->file, [&] {
    mark_crashes(*connection_->file);
    return connection_->statements.run(
               "UPDATE runs SET error = ? WHERE status = 'crashed' AND error IS NULL",
               {readable(error)}) > 0;
  });
}

void Store::remove(const std::vector<std::int64_t>& runs) {
  WritableFile& file = *connection_->file;
  in_transaction(file, [&] {
    mark_crashes(file);
    for (const std::int64_t run : runs) {
      if (has_writer(file.path(), run)) throw Refusal(fmt::format("run {} is being written", run));
    }
    connection_->layout.erase_runs(runs);
  });
}

void Store::compact() {
  in_transaction(*connection_->file, [&] { connection_->layout.erase_unused_ids(); });
  connection_->file->db().exec("VACUUM");
}

void Store::sync() {
  WritableFile& file = *connection_->file;
  file.sync_commits();
  in_transaction(file, [&] { file.db().exec(mark_as_ours()); });
}

std::int64_t Store::last_id() const {
  return connection_->statements.integer(
      "SELECT seq FROM main.sqlite_sequence WHERE name = 'runs'");
}

}  // namespace lockstep::schema
