#include <fmt/format.h>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/schema/values/batch_buffer.hpp>
#include <lockstep/schema/values/text.hpp>
#include <unordered_set>

namespace lockstep::detail::schema {
namespace {

std::string new_uuid() { return to_string(boost::uuids::random_generator()()); }

Cell dirtiness(const Provenance& provenance) {
  return provenance.git_commit.empty() ? Cell() : Cell(std::int64_t{provenance.git_dirty});
}

std::int64_t insert_run(Connection& connection, const RunInputs& inputs) {
  const Provenance& from = inputs.provenance;
  connection.statements.run(
      R"(INSERT INTO runs (
           id, uuid, model, label, seed, status, started_at, lockstep_version, git_commit, git_dirty,
           build_id, compiler, compiler_flags, host, command_line, reproducible, replay_of, experiment,
           libraries, working_folder, experiment_file)
         VALUES (
           ?, ?, ?, nullif(?, ''), ?, 'running', strftime('%Y-%m-%dT%H:%M:%fZ', ?, 'unixepoch'), ?,
           nullif(?, ''), ?, nullif(?, ''), ?, ?, ?, ?, ?, nullif(?, ''), ?,
           nullif(?, ''), nullif(?, ''), nullif(?, '')))",
      {inputs.id ? Cell(*inputs.id) : Cell(),
       new_uuid(),
       readable(inputs.model),
       readable(inputs.label),
       inputs.seed,
       inputs.started_at,
       from.lockstep_version,
       from.git_commit,
       dirtiness(from),
       from.build_id,
       from.compiler,
       readable(from.compiler_flags),
       readable(from.host),
       readable(from.command_line),
       std::int64_t{inputs.reproducible},
       inputs.replay_of,
       readable(inputs.experiment),
       from.libraries,
       readable(from.working_folder),
       readable(inputs.experiment_file)});
  const std::int64_t run = connection.file->db().getLastInsertRowid();
  for (const auto& [name, value] : inputs.params) connection.layout.add_param(run, name, value);
  if (const auto& place = inputs.sweep) {
    connection.statements.run(
        "INSERT INTO sweep_runs (run, arm, replicate, digest, sweep_label) "
        "VALUES (?, ?, ?, ?, nullif(?, ''))",
        {run, place->arm, place->replicate, place->digest, place->study});
  }
  return run;
}

}  // namespace

struct RunWriter::State {
  Store store;
  Connection& connection = *store.connection_;
  WritableFile& file = *connection.file;
  bool is_nested = file.in_transaction();  // Then its owner commits, or rolls back.
  std::int64_t run = 0;
  bool holds_run = false;
  bool is_committed = true;
  std::unordered_set<Sink*> sinks{};
  std::optional<std::unordered_set<Sink*>> open_tick{};  // The sinks that have rows of it.
  std::int64_t resumed_at = -1;
  double earlier_seconds = 0;

  ~State() {
    roll_back();
    if (holds_run) file.claim()->release(run);
  }

  // The transaction begins as late as possible, because it locks other writers out.
  void change(const auto& work) {
    if (is_nested) return work();
    naming(file.name(), [&] {
      is_committed = false;
      file.begin();
      work();
    });
  }

  void commit() {
    if (!is_nested) naming(file.name(), [&] { file.commit(); });
    is_committed = true;
  }

  void roll_back() {
    if (std::exchange(is_committed, true)) return;
    sinks.clear();
    open_tick.reset();
    connection.roll_back();
  }

  void hold_run() {
    file.claim()->hold(run);
    holds_run = true;
    file.copy_log_on_another_thread();
  }

  Sink& sink(const TableLayout& table) {
    Sink& found = connection.sink(table);
    if (sinks.insert(&found).second) found.start(run);
    return found;
  }
};

RunWriter::RunWriter(Store store, const RunInputs& inputs,
                     std::span<const TableLayout* const> tables)
    : state_(new State{std::move(store)}) {
  state_->change([&] {
    if (has_readers()) {
      mark_crashes(state_->file);
      state_->connection.layout.restore_statistics();
    }
    state_->run = insert_run(state_->connection, inputs);
    for (const TableLayout* table : tables) state_->sink(*table);
  });
  if (!has_readers()) return;
  state_->hold_run();
  state_->commit();
}

RunWriter::RunWriter(Store store, std::int64_t run, std::int64_t tick)
    : state_(new State{std::move(store)}) {
  state_->run = run;
  state_->resumed_at = tick;
  state_->change([&] {
    mark_crashes(state_->file);
    Rows progress(state_->file.db().getHandle(),
                  "SELECT coalesce(seconds, 0.0) FROM runs "
                  "WHERE id = ? AND status != 'finished' AND coalesce(ticks, -1) = ?",
                  {run, tick});
    if (!progress.next())
      throw Refusal(fmt::format("run {} is being written by another process", run));
    state_->earlier_seconds = std::get<double>(progress.cell(0));
  });
  state_->hold_run();
  state_->commit();
}

RunWriter::~RunWriter() = default;

void RunWriter::reopen(const Provenance& provenance) {
  state_->change([&] {
    state_->connection.layout.erase_ticks_from(run(), state_->resumed_at);
    state_->connection.statements.run(
        "UPDATE runs SET status = 'running', error = NULL, error_kind = NULL, ended_at = NULL, "
        "command_line = command_line || '; ' || ? WHERE id = ?",
        {provenance.command_line, run()});
    state_->connection.statements.run(
        R"(UPDATE runs SET
             earlier_builds = json_insert(coalesce(earlier_builds, '[]'), '$[#]', json_object(
               'build_id', build_id, 'git_commit', git_commit, 'to_tick', ticks)),
             build_id = ?2, lockstep_version = ?3, git_commit = nullif(?4, ''), git_dirty = ?5,
             compiler = ?6, compiler_flags = ?7, libraries = ?8
           WHERE id = ?1 AND build_id IS NOT ?2)",
        {run(), provenance.build_id, provenance.lockstep_version, provenance.git_commit,
         dirtiness(provenance), provenance.compiler, readable(provenance.compiler_flags),
         provenance.libraries});
  });
}

std::int64_t RunWriter::run() const { return state_->run; }
bool RunWriter::has_readers() const {
  return state_->file.kind() == FileKind::lasting && !state_->is_nested;
}
std::string RunWriter::file() const { return state_->file.name(); }

void RunWriter::append(const TableLayout& table, const Batch& batch) {
  if (state_->file.kind() == FileKind::discarded) return;
  // The content of a file is bytes.
  const std::optional<BatchBuffer> mended =
      table.name == "files" ? std::nullopt : with_readable_text(batch, table.columns);
  state_->change([&] {
    Sink& sink = state_->sink(table);
    if (state_->open_tick && state_->open_tick->insert(&sink).second) sink.mark();
    mended ? sink.append(mended->view()) : sink.append(batch);
  });
}

void RunWriter::open_tick() {
  if (!state_->open_tick) state_->open_tick.emplace();
}

void RunWriter::close_tick(bool keep) {
  if (!state_->open_tick) return;
  state_->change([&] {
    for (Sink* sink : *state_->open_tick) keep ? sink->keep() : sink->take_back();
  });
  state_->open_tick.reset();
}

void RunWriter::commit(const TickDigest& reached, double seconds) {
  close_tick(true);
  state_->change([&] {
    for (Sink* sink : state_->sinks) sink->flush();
    state_->connection.statements.run(
        "UPDATE runs SET ticks = nullif(?, -1), fingerprint = nullif(?, ''), "
        "fingerprint_parts = nullif(?, ''), seconds = ? WHERE id = ?",
        {reached.tick, reached.digest, reached.parts, state_->earlier_seconds + seconds, run()});
  });
  state_->commit();
}

void RunWriter::amend(const std::string& experiment) {
  state_->change([&] {
    state_->connection.statements.run("UPDATE runs SET experiment = ? WHERE id = ?",
                                      {readable(experiment), run()});
  });
}

void RunWriter::undeliver(std::int64_t tick) {
  state_->change([&] { state_->connection.layout.undeliver(run(), tick); });
}

void RunWriter::end(const std::string& status, const Failure& failure, double time) {
  const std::string kind = enum_names(failure.kind).at(static_cast<std::size_t>(failure.kind));
  state_->roll_back();
  if (has_readers()) state_->file.sync_commits();
  state_->change([&] {
    state_->connection.statements.run(
        "UPDATE runs SET status = ?, error = nullif(?, ''), error_kind = nullif(?, ''), "
        "ended_at = strftime('%Y-%m-%dT%H:%M:%fZ', ?, 'unixepoch') WHERE id = ?",
        {status, readable(failure.message), kind, time, run()});
  });
  state_->commit();
}

}  // namespace lockstep::detail::schema
