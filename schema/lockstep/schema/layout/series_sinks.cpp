#include <fmt/format.h>

#include <bitset>
#include <lockstep/schema/layout/batch_statement.hpp>
#include <lockstep/schema/layout/numbered_insert.hpp>
#include <lockstep/schema/layout/series_sinks.hpp>
#include <lockstep/schema/values/batch_buffer.hpp>
#include <lockstep/schema/values/records.hpp>
#include <lockstep/schema/values/text.hpp>
#include <map>

namespace lockstep::detail::schema {
namespace {

std::vector<ColumnLayout> integers(std::size_t count) { return {count, {"", SqlType::integer}}; }

// What the sinks of samples and of other series have in common.
class SeriesSink : public Sink {
 public:
  SeriesSink(SQLite::Database& db, Statements& statements, StoredSeries series)
      : statements_(statements),
        series_(std::move(series)),
        block_source_(db, integers(series_.by_agent ? 6 : 4)),
        blocks_(block_source_.columns),
        insert_blocks_(
            db, fmt::format("INSERT OR FAIL INTO {} SELECT ?, {}, * FROM {} {}", series_.blocks(),
                            series_.id, block_source_.name,
                            series_.by_agent ? ""
                                             : "WHERE true ON CONFLICT DO UPDATE SET last_row = "
                                               "excluded.last_row, size = excluded.size")) {}

  void start(std::int64_t run) override {
    run_ = run;
    insert_blocks_.bind(1, run);
    if (!series_.is_builtin())
      statements_.run("INSERT OR IGNORE INTO _watched VALUES (?, ?)", {run, series_.id});
  }

  void mark() override { mark_ = statements_.integer("SELECT max(_row) FROM " + series_.rows()); }

  // Not by a savepoint. Before SQLite 3.50.2, a commit after ROLLBACK TO can leave a log in which
  // recovery drops this and every later transaction.
  void take_back() override {
    statements_.run(fmt::format("DELETE FROM {} WHERE _row > ?", series_.rows()), {mark_});
    statements_.run(fmt::format("DELETE FROM {} WHERE run = ? AND series = ? AND first_row > ?",
                                series_.blocks()),
                    {run_, series_.id, mark_});
  }

 protected:
  [[nodiscard]] std::string home_of(const ColumnLayout& column) const {
    return series_.home_of({readable(column.name), type_name(column.type)});
  }

  void add_block(std::initializer_list<Cell> values) { blocks_.add_row(values); }

  void store_blocks() {
    block_source_.feed(insert_blocks_, blocks_.view());
    blocks_.truncate(0);
  }

  [[nodiscard]] Statements& statements() const { return statements_; }
  [[nodiscard]] const StoredSeries& series() const { return series_; }
  [[nodiscard]] std::int64_t run() const { return run_; }
  [[nodiscard]] std::int64_t marked_row() const { return mark_; }

 private:
  Statements& statements_;
  StoredSeries series_;
  std::int64_t run_ = 0;
  std::int64_t mark_ = 0;
  BatchTable block_source_;
  BatchBuffer blocks_;
  SQLite::Statement insert_blocks_;
};

class TickSink final : public SeriesSink {
 public:
  TickSink(SQLite::Database& db, Statements& statements, StoredSeries series,
           const TableLayout& layout)
      : SeriesSink(db, statements, std::move(series)),
        db_(db),
        insert_(db, with_tick(layout.columns), insertion(layout)) {}

  void start(std::int64_t run) override {
    SeriesSink::start(run);
    block_ = {};
  }

  void append(const Batch& batch) override {
    ticks_.resize(batch.end);
    Batch rows = batch;
    rows.columns.push_back({ticks_.data()});
    const auto store_up_to = [&](std::size_t end) {
      rows.end = end;
      insert_.run(run(), rows);
      rows.begin = end;
    };
    batch.for_each_tick([&](std::int64_t tick, std::size_t begin, std::size_t end) {
      std::ranges::fill(std::span(ticks_).subspan(begin, end - begin), tick);
      if (end - begin < BatchStatement::many_rows) return;
      // By itself, a tick has more columns that are constant.
      store_up_to(begin);
      store_up_to(end);
    });
    store_up_to(batch.end);

    // SQLite numbered the rows consecutively, and no other writer can have come between.
    const std::int64_t row_0 = db_.getLastInsertRowid() + 1 - static_cast<std::int64_t>(batch.end);
    batch.for_each_tick([&](std::int64_t tick, std::size_t begin, std::size_t end) {
      const std::int64_t first = row_0 + static_cast<std::int64_t>(begin);
      // A tick's batches make one block, so that a row finds its own at once.
      if (block_.tick != tick || block_.last + 1 != first) block_ = {tick, first};
      block_.last = row_0 + static_cast<std::int64_t>(end) - 1;
      add_block({tick, block_.first, block_.last, block_.last - block_.first + 1});
    });
    store_blocks();
  }

  void take_back() override {
    SeriesSink::take_back();
    statements().run(
        "UPDATE _blocks SET last_row = ?3, size = ?3 - first_row + 1 "
        "WHERE run = ?1 AND series = ?2 AND last_row > ?3",
        {run(), series().id, marked_row()});
    block_ = {};
  }

 private:
  struct Block {
    std::int64_t tick = 0;
    std::int64_t first = 0;
    std::int64_t last = -1;
  };

  static std::vector<ColumnLayout> with_tick(std::vector<ColumnLayout> columns) {
    columns.push_back({"tick", SqlType::integer});
    return columns;
  }

  // OR FAIL spares SQLite a journal for the statement; any error ends the transaction anyway.
  [[nodiscard]] BatchStatement::Wording insertion(const TableLayout& layout) const {
    std::map<std::string, std::vector<std::size_t>> sources{{"tick", {layout.columns.size()}}};
    for (std::size_t index = 0; const ColumnLayout& column : layout.columns)
      sources[home_of(column)].push_back(index++);
    return [sources, rows = series().rows()](const std::vector<std::string>& values,
                                             const std::string& table) {
      std::string columns;
      std::string selected;
      for (const auto& [home, indices] : sources) {
        columns += ", " + home;
        selected += indices.size() == 1
                        ? ", " + values[indices[0]]
                        : fmt::format(", coalesce({}, {})", values[indices[0]], values[indices[1]]);
      }
      return fmt::format("INSERT OR FAIL INTO {} (run{}) SELECT ?1{} FROM {}", rows, columns,
                         selected, table);
    };
  }

  SQLite::Database& db_;
  BatchStatement insert_;
  std::vector<std::int64_t> ticks_;
  Block block_;
};

// Adds the agents that a run samples to `_ids`.
class AgentIds {
 public:
  AgentIds(SQLite::Database& db, Statements& statements)
      : statements_(statements), insert_(db, "_ids", {"agent", "unused"}, integers(2)) {}

  /// Ids that no block refers to may be deleted, so each run starts afresh.
  void forget() { known_.clear(); }

  /// The ids must ascend, and lie in one bucket.
  void include(std::span<const std::int64_t> agents) {
    constexpr std::size_t most_buckets = 100'000;
    if (known_.size() > most_buckets) forget();
    auto& known = known_[agents[0] >> bucket_bits];
    fresh_.clear();
    for (const std::int64_t agent : agents) {
      auto is_known = known[agent & (bucket_size - 1)];
      if (!is_known) fresh_.push_back(agent);
      is_known = true;
    }
    if (fresh_.empty() ||
        statements_.integer("SELECT count(*) FROM _ids WHERE agent BETWEEN ? AND ?",
                            {fresh_.front(), fresh_.back()}) > fresh_.back() - fresh_.front())
      return;
    insert_.insert({.columns = {{fresh_.data()}, {.integers = nullptr, .nulls = all_null_}},
                    .ticks = {},
                    .end = fresh_.size()});
  }

 private:
  static constexpr std::int64_t bucket_size = 1 << bucket_bits;

  Statements& statements_;
  NumberedInsert insert_;
  std::unordered_map<std::int64_t, std::bitset<bucket_size>> known_;
  std::vector<std::int64_t> fresh_;
  std::vector<std::uint8_t> all_null_ = std::vector<std::uint8_t>(bucket_size, 1);
};

class AgentSink final : public SeriesSink {
 public:
  AgentSink(SQLite::Database& db, Statements& statements, StoredSeries series,
            const TableLayout& layout)
      : SeriesSink(db, statements, std::move(series)),
        insert_(db, this->series().rows(), homes_of(layout), layout.columns),
        ids_(db, statements) {}

  void start(std::int64_t run) override {
    SeriesSink::start(run);
    ids_.forget();
  }

  void append(const Batch& batch) override {
    const ColumnView& keys = batch.columns[0];
    if (std::ranges::count(keys.nulls, 1) > 0)
      throw std::runtime_error(fmt::format("a row of {} has no agent", series().name));
    const std::int64_t* const agents = keys.integers;
    rows_.resize(batch.end);
    std::int64_t last_row = insert_.last_id();
    batch.for_each_tick([&](std::int64_t tick, std::size_t begin, std::size_t end) {
      for (std::size_t start = begin, stop = begin; start < end; start = stop) {
        const std::int64_t bucket = agents[start] >> bucket_bits;
        const std::int64_t base = last_row + 1 - agents[start];
        stop = start + 1;
        while (stop < end && agents[stop] > agents[stop - 1] &&
               agents[stop] >> bucket_bits == bucket)
          ++stop;
        for (std::size_t row = start; row < stop; ++row) rows_[row] = base + agents[row];
        last_row = rows_[stop - 1];
        add_block(
            {tick, bucket, rows_[start], last_row, static_cast<std::int64_t>(stop - start), base});
        ids_.include({agents + start, agents + stop});
      }
    });
    Batch numbered = batch;
    numbered.columns[0] = {rows_.data()};
    insert_.insert(std::move(numbered));
    store_blocks();
  }

 private:
  [[nodiscard]] std::vector<std::string> homes_of(const TableLayout& layout) const {
    std::vector<std::string> homes{"_row"};
    for (const ColumnLayout& column : std::span(layout.columns).subspan(1))
      homes.push_back(home_of(column));
    return homes;
  }

  NumberedInsert insert_;
  AgentIds ids_;
  std::vector<std::int64_t> rows_;
};

}  // namespace

std::unique_ptr<Sink> series_sink(SQLite::Database& db, Statements& statements, StoredSeries series,
                                  const TableLayout& layout) {
  if (series.by_agent)
    return std::make_unique<AgentSink>(db, statements, std::move(series), layout);
  return std::make_unique<TickSink>(db, statements, std::move(series), layout);
}

}  // namespace lockstep::detail::schema
