#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <lockstep/schema/batch_buffer.hpp>
#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/erasure.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/schema/sql.hpp>
#include <optional>

namespace lockstep::schema {
namespace {

std::int64_t insert_run(Connection& connection, const RunInputs& inputs) {
  const Provenance& from = inputs.provenance;
  SQLite::Statement& insert = connection.statement(sql::write::begin_run);
  insert.bind(":uuid", to_string(boost::uuids::random_generator()()));
  if (inputs.id) insert.bind(":id", *inputs.id);
  insert.bind(":replay_of", inputs.replay_of);
  insert.bind(":model", inputs.model);
  insert.bind(":label", inputs.label);
  insert.bind(":seed", inputs.seed);
  insert.bind(":reproducible", inputs.reproducible ? 1 : 0);
  insert.bind(":experiment", inputs.experiment);
  insert.bind(":version", from.lockstep_version);
  insert.bind(":commit", from.git_commit);
  insert.bind(":dirty", from.git_dirty ? 1 : 0);
  insert.bind(":build_id", from.build_id);
  insert.bind(":compiler", from.compiler);
  insert.bind(":flags", from.compiler_flags);
  insert.bind(":host", from.host);
  insert.bind(":command_line", from.command_line);
  insert.exec();
  return connection.db.getLastInsertRowid();
}

void insert_params(Connection& connection, std::int64_t run, const NamedValues& params) {
  SQLite::Statement& insert = connection.statement(sql::write::param);
  for (const auto& [name, value] : params) {
    insert.reset();
    insert.clearBindings();
    insert.bind(1, run);
    insert.bind(2, name);
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (!std::is_same_v<T, std::monostate>) insert.bind(3, held);
        },
        value);
    insert.exec();
  }
}

void insert_place(Connection& connection, std::int64_t run, const SweepPlace& place) {
  SQLite::Statement& insert = connection.statement(sql::write::sweep_run);
  SQLite::bind(insert, run, place.arm, place.replicate, place.digest);
  insert.exec();
}

}  // namespace

struct RunWriter::State {
  Store store;
  Connection& connection = *store.connection_;
  WritableFile& file = *connection.file;
  std::int64_t run = 0;
  bool holds_run = false;
  // Events change rows that are already there, so they wait here until their tick is whole.
  std::vector<std::pair<const TableLayout*, BatchBuffer>> events{};
  std::optional<std::map<std::string, std::int64_t>>
      open_tick{};  // The last row before it, by series.
  std::int64_t resumed_at = -1;
  double earlier_seconds = 0;

  ~State() {
    connection.roll_back();
    if (holds_run) file.claim()->release(run);
  }

  // As late as possible, because it locks other writers out.
  void begin() { file.begin(); }

  void hold_run() {
    file.claim()->hold(run);
    holds_run = true;
    file.copy_log_on_another_thread();
  }

  void hold(const TableLayout& table, const Batch& batch) {
    auto held = std::ranges::find(events, &table, [](const auto& entry) { return entry.first; });
    if (held == events.end()) held = events.emplace(held, &table, table.columns);
    held->second.append(batch);
  }

  void store_events() {
    for (auto& [table, held] : events) {
      if (held.size() > 0) connection.sink(*table).append(run, held.view());
      held.truncate(0);
    }
  }
};

RunWriter::RunWriter(Store store, const RunInputs& inputs,
                     std::span<const TableLayout* const> tables)
    : state_(new State{std::move(store)}) {
  Connection& connection = state_->connection;
  state_->begin();
  if (has_readers()) mark_crashes(state_->file);
  state_->run = insert_run(connection, inputs);
  insert_params(connection, run(), inputs.params);
  if (inputs.sweep) insert_place(connection, run(), *inputs.sweep);
  for (const TableLayout* table : tables) connection.sink(*table);
  if (!has_readers()) return;
  state_->hold_run();
  state_->file.commit();
}

RunWriter::RunWriter(Store store, std::int64_t run, std::int64_t tick)
    : state_(new State{std::move(store)}) {
  SQLite::Database& db = state_->connection.db;
  state_->begin();
  mark_crashes(state_->file);
  SQLite::Statement progress(db, sql::read::progress);
  progress.bind(1, run);
  if (!progress.executeStep() || progress.getColumn(0).getInt64() != tick) {
    throw Refusal(fmt::format("run {} is being written by another process", run));
  }
  state_->run = run;
  state_->resumed_at = tick;
  state_->earlier_seconds = progress.getColumn(1).getDouble();
  progress.reset();
  state_->hold_run();
  state_->file.commit();
}

RunWriter::~RunWriter() = default;

void RunWriter::reopen(const std::string& command_line) {
  state_->begin();
  erase_ticks_from(state_->connection.db, run(), state_->resumed_at);
  SQLite::Statement& update = state_->connection.statement(sql::write::reopen_run);
  SQLite::bind(update, run(), command_line);
  update.exec();
}

std::int64_t RunWriter::run() const { return state_->run; }
bool RunWriter::has_readers() const { return state_->file.kind() == FileKind::lasting; }

std::string RunWriter::file() const { return state_->file.name(); }

void RunWriter::append(const TableLayout& table, const Batch& batch) {
  state_->begin();
  Sink& sink = state_->connection.sink(table);
  if (state_->open_tick && table.destination == Destination::events)
    return state_->hold(table, batch);
  if (state_->open_tick && !state_->open_tick->contains(table.name))
    (*state_->open_tick)[table.name] = last_row_of(state_->connection.db, table.name);
  sink.append(run(), batch);
}

void RunWriter::open_tick() {
  if (!state_->open_tick) state_->open_tick.emplace();
}

// Not by a savepoint. Before SQLite 3.50.2, a commit after ROLLBACK TO can leave a log in which
// recovery drops this and every later transaction.
void RunWriter::close_tick(bool keep) {
  if (!state_->open_tick) return;
  if (keep) {
    state_->store_events();
  } else {
    state_->events.clear();
    for (const auto& [series, row] : *state_->open_tick)
      erase_rows_after(state_->connection.db, run(), series, row);
  }
  state_->open_tick.reset();
}

void RunWriter::commit(const Checkpoint& checkpoint, double seconds) {
  state_->begin();
  close_tick(true);
  SQLite::Statement& update = state_->connection.statement(sql::write::progress);
  update.bind(":run", run());
  update.bind(":tick", checkpoint.tick);
  update.bind(":digest", checkpoint.digest);
  update.bind(":parts", checkpoint.parts);
  update.bind(":seconds", state_->earlier_seconds + seconds);
  update.exec();
  state_->file.commit();
}

void RunWriter::amend(const std::string& experiment) {
  state_->begin();
  SQLite::Statement& update = state_->connection.statement(sql::write::experiment);
  update.bind(1, experiment);
  update.bind(2, run());
  update.exec();
}

void RunWriter::undeliver(std::int64_t tick) {
  state_->begin();
  SQLite::Statement& update = state_->connection.statement(sql::write::undeliver);
  update.bind(1, run());
  update.bind(2, tick);
  update.exec();
}

void RunWriter::end(const std::string& status, const std::string& error) {
  state_->connection.roll_back();
  state_->file.sync_commits();
  state_->begin();
  SQLite::Statement& update = state_->connection.statement(sql::write::end_run);
  update.bind(":run", run());
  update.bind(":status", status);
  update.bind(":error", error);
  update.exec();
  state_->file.commit();
}

}  // namespace lockstep::schema
