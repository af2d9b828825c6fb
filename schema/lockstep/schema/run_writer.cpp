#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <lockstep/schema/batch_table.hpp>
#include <lockstep/schema/database.hpp>
#include <lockstep/schema/liveness.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/wal_keeper.hpp>
#include <map>
#include <optional>

namespace lockstep::schema {
namespace {

// The prepared statements that store batches of one layout.
class Sink {
 public:
  Sink(SQLite::Database& db, std::int64_t run, const TableLayout& layout, std::size_t number)
      : db_(db), run_(run), source_(db, fmt::format("_batch_{}", number), layout.columns) {
    if (layout.destination == Destination::events) {
      const char* script =
          std::map<std::string, const char*>{{"agents", sql::write::agents_events},
                                             {"final_metrics", sql::write::final_metrics_events},
                                             {"files", sql::write::files_events},
                                             {"memberships", sql::write::memberships_events},
                                             {"procedures", sql::write::procedures_events},
                                             {"tasks", sql::write::tasks_events}}
              .at(layout.name);
      rows_.emplace(db, fmt::format(fmt::runtime(script), fmt::arg("batch", source_.name)));
      rows_->bind(":run", run);
      return;
    }
    prepare_series(db, layout);
    std::vector<std::string> columns;
    columns.reserve(layout.columns.size());
    for (const ColumnLayout& column : layout.columns) columns.push_back(identifier(column.name));
    rows_.emplace(db, fmt::format(fmt::runtime(sql::write::series_rows),
                                  fmt::arg("rows", rows_of(layout.name)),
                                  fmt::arg("columns", fmt::join(columns, ", ")),
                                  fmt::arg("batch", source_.name)));
    ticks_.emplace(db, fmt::format(fmt::runtime(sql::write::series_ticks),
                                   fmt::arg("ticks", ticks_of(layout.name))));
  }

  void append(const Batch& batch) {
    source_.batch = &batch;
    rows_->exec();
    rows_->reset();
    if (!ticks_) return;

    // SQLite numbered the rows consecutively, and no other writer can have come between.
    const std::int64_t id_of_row_0 =
        db_.getLastInsertRowid() + 1 - static_cast<std::int64_t>(batch.end);
    std::size_t begin = batch.begin;
    for (const TickMark mark : batch.ticks) {
      const std::size_t end = std::min(mark.end, batch.end);
      if (end <= begin) continue;
      ticks_->bind(1, run_);
      ticks_->bind(2, mark.tick);
      ticks_->bind(3, id_of_row_0 + static_cast<std::int64_t>(begin));
      ticks_->bind(4, id_of_row_0 + static_cast<std::int64_t>(end) - 1);
      ticks_->exec();
      ticks_->reset();
      begin = end;
    }
  }

 private:
  SQLite::Database& db_;
  std::int64_t run_;
  BatchTable source_;
  std::optional<SQLite::Statement> rows_;
  std::optional<SQLite::Statement> ticks_;
};

std::int64_t insert_run(SQLite::Database& db, const RunInputs& inputs) {
  const Provenance& from = inputs.provenance;
  SQLite::Statement insert(db, sql::write::begin_run);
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
  return db.getLastInsertRowid();
}

void insert_params(SQLite::Database& db, std::int64_t run, const NamedValues& params) {
  SQLite::Statement insert(db, sql::write::param);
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

void insert_place(SQLite::Database& db, std::int64_t run, const SweepPlace& place) {
  SQLite::Statement insert(db, sql::write::sweep_run);
  SQLite::bind(insert, run, place.arm, place.replicate, place.digest);
  insert.exec();
}

}  // namespace

struct RunWriter::State {
  Store store;
  SQLite::Database& db = *store.db_;
  std::optional<WalKeeper> wal_keeper{};
  std::int64_t run = 0;
  std::optional<RunLock> lock{};
  std::map<const TableLayout*, Sink> sinks{};
  bool tick_is_open = false;

  [[nodiscard]] bool in_transaction() const { return sqlite3_get_autocommit(db.getHandle()) == 0; }

  // As late as possible, because it locks other writers out.
  void begin() {
    if (!in_transaction()) db.exec("BEGIN IMMEDIATE");
  }

  Sink& sink(const TableLayout& table) {
    return sinks.try_emplace(&table, db, run, table, sinks.size()).first->second;
  }
};

RunWriter::RunWriter(Store store, const RunInputs& inputs,
                     std::span<const TableLayout* const> tables)
    : state_(new State{std::move(store)}) {
  SQLite::Database& db = state_->db;
  if (state_->store.kind_ == Store::Kind::lasting) state_->wal_keeper.emplace(db);
  WriteTransaction transaction(db);
  mark_crashes(db);
  state_->run = insert_run(db, inputs);
  insert_params(db, run(), inputs.params);
  if (inputs.sweep) insert_place(db, run(), *inputs.sweep);
  for (const TableLayout* table : tables) state_->sink(*table);
  state_->lock.emplace(db, run());
  transaction.commit();
}

RunWriter::~RunWriter() {
  if (state_->in_transaction()) state_->db.tryExec("ROLLBACK");
}

std::int64_t RunWriter::run() const { return state_->run; }

void RunWriter::append(const TableLayout& table, const Batch& batch) {
  state_->begin();
  state_->sink(table).append(batch);
}

void RunWriter::open_tick() {
  state_->begin();
  if (!std::exchange(state_->tick_is_open, true)) state_->db.exec("SAVEPOINT tick");
}

void RunWriter::close_tick(bool keep) {
  if (!std::exchange(state_->tick_is_open, false)) return;
  state_->db.exec(keep ? "RELEASE tick" : "ROLLBACK TO tick; RELEASE tick");
}

void RunWriter::commit(const Checkpoint& checkpoint, double seconds) {
  state_->begin();
  SQLite::Statement update(state_->db, sql::write::progress);
  update.bind(":run", run());
  update.bind(":tick", checkpoint.tick);
  update.bind(":digest", checkpoint.digest);
  update.bind(":parts", checkpoint.parts);
  update.bind(":seconds", seconds);
  update.exec();
  state_->db.exec("COMMIT");
  if (state_->wal_keeper) state_->wal_keeper->after_commit();
}

void RunWriter::amend(const std::string& experiment) {
  state_->begin();
  SQLite::Statement update(state_->db, sql::write::experiment);
  update.bind(1, experiment);
  update.bind(2, run());
  update.exec();
}

void RunWriter::undeliver(std::int64_t tick) {
  state_->begin();
  SQLite::Statement update(state_->db, sql::write::undeliver);
  update.bind(1, run());
  update.bind(2, tick);
  update.exec();
}

void RunWriter::end(const std::string& status, const std::string& error) {
  SQLite::Database& db = state_->db;
  if (state_->in_transaction()) db.exec("ROLLBACK");
  // Earlier commits survive the death of the process; this one must survive a power cut too.
  if (state_->store.kind_ == Store::Kind::lasting) db.exec("PRAGMA synchronous = FULL");
  SQLite::Statement update(db, sql::write::end_run);
  update.bind(":run", run());
  update.bind(":status", status);
  update.bind(":error", error);
  update.exec();
}

}  // namespace lockstep::schema
