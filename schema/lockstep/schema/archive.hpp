// Reads a file of runs. All that one Archive returns comes from one state of the file, and its
// copies share that state.
#pragma once

#include <filesystem>
#include <lockstep/schema/file/aggregates.hpp>
#include <lockstep/schema/file/rows.hpp>
#include <map>
#include <memory>
#include <set>

namespace lockstep::detail::schema {

class Layout;

/// Whether a file is absent, or has no tables yet. One that is not ours is refused.
bool is_blank(const std::filesystem::path& file);

const char* sqlite_version();

class Archive {
 public:
  explicit Archive(const std::filesystem::path& file);

  [[nodiscard]] Rows query(const std::string& sql, const std::vector<Value>& arguments = {}) const;

  /// For users' SQL, whose parameters are :name, @name, $name or ?1. Each needs a value, and each
  /// value a parameter.
  [[nodiscard]] Rows query_by_name(const std::string& sql, const NamedValues& parameters) const;

  /// Lets statements read another SQLite file, under a name.
  void attach(const std::filesystem::path& file, const std::string& name);

  /// Lets statements call this function.
  void define(const Aggregate& aggregate);

  /// The runs that an id, "last" or a label stands for.
  [[nodiscard]] std::vector<std::int64_t> find(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> labels() const;

  /// A line for each run.
  [[nodiscard]] Rows runs() const;

  /// Every column of `runs`.
  [[nodiscard]] NamedValues run(std::int64_t id) const;

  /// (tick, digest, history) by tick, ending with the run's fingerprint. The history is a hash of
  /// every state up to that tick, or NULL.
  [[nodiscard]] Rows digests(std::int64_t run) const;

  /// The parts of one of those digests, as JSON.
  [[nodiscard]] std::string digest_parts(std::int64_t run, std::int64_t tick) const;

  /// By name: the last value of each metric, or those of one tick.
  [[nodiscard]] NamedValues final_metrics(std::int64_t run) const;
  [[nodiscard]] NamedValues metrics_at(std::int64_t run, std::int64_t tick) const;

  [[nodiscard]] NamedValues seed_and_params(std::int64_t run) const;

  /// The digest of each file that the run read, by path.
  [[nodiscard]] NamedValues files(std::int64_t run) const;
  [[nodiscard]] std::optional<std::string> file_content(std::int64_t run,
                                                        const std::string& path) const;

  /// (arm, build, changed files, seed, run, digest, outcome, standing, time, plan, superseded) of
  /// every run, and of every run that was planned. schema/sql/pools.sql says which of them count.
  [[nodiscard]] Rows pooled_runs() const;

  /// (plan, study, experiment) of each planned arm, in the order of the sweeps and their plans.
  [[nodiscard]] Rows plans() const;

  // The rows of the next two calls are valid until the same call is made again.

  /// (name, value, watcher, its last tick, index of the run) of final metrics, run by run.
  [[nodiscard]] Rows& final_values(const std::vector<std::int64_t>& runs) const;

  /// (name, value, tick) of a run's metrics in these ticks, in order.
  [[nodiscard]] Rows& metrics_in(std::int64_t run, std::int64_t from, std::int64_t to) const;

  /// (run, path, digest) of every file that a run has read.
  [[nodiscard]] Rows readings() const;

  /// The parts of the digest that the run's samples show. A run of format 1 lists none.
  [[nodiscard]] std::set<std::string> sampled_parts(std::int64_t run) const;

  /// The sweep's label, for a run that is labelled with the name of its point. Otherwise empty.
  [[nodiscard]] std::string study(std::int64_t run) const;

  [[nodiscard]] std::string experiment(std::int64_t run) const;

  /// The series that the run has watched, even if it has no rows in them.
  [[nodiscard]] std::vector<std::string> series_names(std::int64_t run) const;

  /// (tick, number of rows) of a run in a series, from this tick on.
  [[nodiscard]] Rows ticks_of(const std::string& series, std::int64_t run,
                              std::int64_t from = 0) const;

  /// The column names of a table or view. A field whose type has changed is listed once.
  [[nodiscard]] std::vector<std::string> columns_of(const std::string& table) const;

  /// How many rows the run has in each series and table of events in which it has some.
  [[nodiscard]] NamedValues table_sizes(std::int64_t run) const;

  /// (table, column) of all that users can query, in every attached file.
  [[nodiscard]] Rows known_columns() const;

  /// (table, column, type, meaning) of this file. A table's own row has an empty column.
  [[nodiscard]] Rows dictionary() const;

  /// The run's tasks, procedures and messages, each an event in Chrome's trace format.
  [[nodiscard]] Rows trace_events(std::int64_t run) const;

 private:
  /// A statement that stays prepared for the next run. `sql` must be a constant.
  [[nodiscard]] Rows& prepared(const char* sql, const std::vector<Value>& arguments) const;

  /// Runs a query whose rows are (name, value).
  [[nodiscard]] NamedValues named_values(const char* sql,
                                         const std::vector<Value>& arguments) const;

  ReadFiles files_;  // The file itself, and then those that are attached.
  std::shared_ptr<const Layout> layout_;
  std::shared_ptr<std::map<const char*, Rows>> prepared_;
};

}  // namespace lockstep::detail::schema
