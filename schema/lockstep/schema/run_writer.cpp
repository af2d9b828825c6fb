#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <lockstep/schema/connection.hpp>
#include <lockstep/schema/erasure.hpp>
#include <lockstep/schema/liveness.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/wal_keeper.hpp>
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
  bool lasting = store.kind_ == Store::Kind::lasting;
  std::optional<WalKeeper> wal_keeper{};
  std::int64_t run = 0;
  std::optional<RunLock> lock{};
  bool tick_is_open = false;
  std::int64_t resumed_at = -1;
  double earlier_seconds = 0;

  ~State() {
    try {
      if (connection.in_transaction()) connection.roll_back();
    } catch (const SQLite::Exception&) {  // NOLINT(bugprone-empty-catch): closing rolls back too.
    }
  }

  void run_statement(const char* sql) { connection.statement(sql).exec(); }

  // As late as possible, because it locks other writers out.
  void begin() {
    if (!connection.in_transaction()) run_statement("BEGIN IMMEDIATE");
  }
};

RunWriter::RunWriter(Store store, const RunInputs& inputs,
                     std::span<const TableLayout* const> tables)
    : state_(new State{std::move(store)}) {
  Connection& connection = state_->connection;
  state_->begin();
  if (state_->lasting) mark_crashes(connection.db);
  state_->run = insert_run(connection, inputs);
  insert_params(connection, run(), inputs.params);
  if (inputs.sweep) insert_place(connection, run(), *inputs.sweep);
  for (const TableLayout* table : tables) connection.sink(*table);
  if (!has_readers()) return;
  state_->lock.emplace(connection.db, run());
  state_->wal_keeper.emplace(connection.db);
  state_->run_statement("COMMIT");
}

RunWriter::RunWriter(Store store, std::int64_t run, std::int64_t tick)
    : state_(new State{std::move(store)}) {
  SQLite::Database& db = state_->connection.db;
  state_->begin();
  mark_crashes(db);
  SQLite::Statement progress(db, sql::read::progress);
  progress.bind(1, run);
  if (has_writer(db, run) || !progress.executeStep() || progress.getColumn(0).getInt64() != tick) {
    throw Refusal(fmt::format("run {} is being written by another process", run));
  }
  state_->run = run;
  state_->resumed_at = tick;
  state_->earlier_seconds = progress.getColumn(1).getDouble();
  progress.reset();
  state_->lock.emplace(db, run);
  state_->wal_keeper.emplace(db);
  state_->run_statement("COMMIT");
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
bool RunWriter::has_readers() const { return state_->lasting; }

void RunWriter::append(const TableLayout& table, const Batch& batch) {
  state_->begin();
  state_->connection.sink(table).append(run(), batch);
}

void RunWriter::open_tick() {
  state_->begin();
  if (!std::exchange(state_->tick_is_open, true)) state_->run_statement("SAVEPOINT tick");
}

void RunWriter::close_tick(bool keep) {
  if (!std::exchange(state_->tick_is_open, false)) return;
  if (!keep) state_->connection.roll_back("ROLLBACK TO tick");
  state_->run_statement("RELEASE tick");
}

void RunWriter::commit(const Checkpoint& checkpoint, double seconds) {
  state_->begin();
  SQLite::Statement& update = state_->connection.statement(sql::write::progress);
  update.bind(":run", run());
  update.bind(":tick", checkpoint.tick);
  update.bind(":digest", checkpoint.digest);
  update.bind(":parts", checkpoint.parts);
  update.bind(":seconds", state_->earlier_seconds + seconds);
  update.exec();
  state_->run_statement("COMMIT");
  if (state_->wal_keeper) state_->wal_keeper->after_commit();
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
  if (state_->connection.in_transaction()) state_->connection.roll_back();
  // Earlier commits survive the death of the process; this one must survive a power cut too.
  if (state_->lasting) state_->connection.db.exec("PRAGMA synchronous = FULL");
  SQLite::Statement& update = state_->connection.statement(sql::write::end_run);
  update.bind(":run", run());
  update.bind(":status", status);
  update.bind(":error", error);
  update.exec();
}

}  // namespace lockstep::schema
