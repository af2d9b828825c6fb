#include <fmt/format.h>

#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/schema/spool.hpp>
#include <lockstep/schema/store.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {

Store::Store(const std::filesystem::path& file)
    : connection_(std::make_shared<Connection>(
          open_for_writing(file, file == no_database ? FileKind::discarded : FileKind::lasting))) {}

std::string Store::name() const { return connection_->file->name(); }

void Store::require_free(const std::set<std::string>& series) const {
  for (const std::string& name : series) connection_->layout.require_free(readable(name));
}

std::int64_t Store::reserve_ids(std::int64_t count) {
  return in_transaction(*connection_->file, [&] {
    const std::int64_t last =
        connection_->statements.integer("SELECT seq FROM main.sqlite_sequence WHERE name = 'runs'");
    // AUTOINCREMENT gives no id up to the one in this table.
    connection_->statements.run("DELETE FROM sqlite_sequence WHERE name = 'runs'");
    connection_->statements.run("INSERT INTO sqlite_sequence VALUES ('runs', ?)", {last + count});
    return last + 1;
  });
}

void Store::plan(const std::string& build_id, const std::vector<PlannedArm>& arms,
                 const std::vector<std::int64_t>& seeds) {
  in_transaction(*connection_->file, [&] {
    mark_crashes(*connection_->file);
    connection_->layout.restore_statistics();
    connection_->layout.add_plan(build_id, arms, seeds);
  });
}

void Store::reuse(const std::string& build_id,
                  const std::vector<std::pair<std::int64_t, SweepPlace>>& runs) {
  in_transaction(*connection_->file, [&] {
    for (const auto& [run, place] : runs) connection_->layout.add_reuse(run, build_id, place);
  });
}

void Store::renew(const std::vector<std::int64_t>& runs) {
  in_transaction(*connection_->file, [&] {
    for (const std::int64_t run : runs) connection_->layout.renew(run);
  });
}

std::optional<Ending> Store::twin(const std::string& build_id, const SweepPlace& place) const {
  std::optional<Ending> twin;
  connection_->statements.for_each(
      "SELECT id, status, error FROM sweep_runs CROSS JOIN runs ON id = run "
      "WHERE digest = ? AND build_id = ? AND id > ? AND status IN ('finished', 'failed', "
      "'crashed')",
      {place.digest, build_id, place.last_try}, [&](SQLite::Statement& run) {
        twin = {run.getColumn(0).getInt64(), run.getColumn(1).getString(),
                run.getColumn(2).getString()};
      });
  return twin;
}

std::vector<Ending> Store::add_runs(const Spool& spool) {
  std::vector<Ending> endings;
  const auto open = [&](const RunInputs& inputs, Spool::Tables tables) {
    const std::optional<Ending> other = twin(inputs.provenance.build_id, inputs.sweep.value());
    if (other) endings.push_back(*other);
    return other ? nullptr : std::make_unique<RunWriter>(*this, inputs, tables);
  };
  try {
    in_transaction(*connection_->file, [&] {
      spool.play(open, [&](const Ending& ending) { endings.push_back(ending); });
    });
  } catch (...) {
    connection_->roll_back();
    throw;
  }
  return endings;
}

void Store::explain_crash(std::int64_t run, const std::string& error) {
  in_transaction(*connection_->file, [&] {
    mark_crashes(*connection_->file);
    connection_->statements.run(
        "UPDATE runs SET status = 'crashed', error = coalesce(error, ?), error_kind = 'crash' "
        "WHERE id = ? AND status IN ('crashed', 'finished')",
        {readable(error), run});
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
  in_transaction(*connection_->file, [&] {
    connection_->layout.erase_unused_ids();
    connection_->layout.erase_unused_plans();
  });
  connection_->file->db().exec("VACUUM");
}

void Store::sync() {
  WritableFile& file = *connection_->file;
  file.sync_commits();
  in_transaction(file, [&] { file.db().exec(mark_as_ours()); });
}

}  // namespace lockstep::detail::schema
