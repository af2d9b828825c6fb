// How rows are laid out in a file. Nothing outside this folder names a table that holds them.
#pragma once

#include <functional>
#include <lockstep/schema/file/rows.hpp>
#include <lockstep/schema/file/statements.hpp>
#include <lockstep/schema/layout/sink.hpp>
#include <lockstep/schema/values/records.hpp>
#include <map>

namespace lockstep::detail::schema {

struct StoredSeries;

/// Functions that change the file must be called inside a write transaction.
class Layout {
 public:
  /// The rows that it gives fail if one of `files` changes under them.
  explicit Layout(SQLite::Database& db, ReadFiles files = {});

  // Making tables: creating.cpp.

  /// Makes the tables of a blank file.
  void create();

  /// Puts back the planner's statistics, if ANALYZE has replaced them.
  void restore_statistics();

  /// Refuses a name for a series that one of the user's own tables has.
  void require_free(const std::string& series);

  // Opening older files: upgrading.cpp.

  /// `progress` gets the share that is done.
  void upgrade_from_version_1(const std::function<void(double)>& progress);

  // Writing: writing.cpp.

  /// Makes the layout's series or columns first, if need be.
  std::unique_ptr<Sink> sink_for(const TableLayout& layout);

  void add_param(std::int64_t run, const std::string& name, const Value& value);

  /// Makes the messages that were delivered or dropped in this tick pending again.
  void undeliver(std::int64_t run, std::int64_t tick);

  // Taking rows out: erasing.cpp.

  /// Erases these ticks from every series, and from the digests.
  void erase_ticks_from(std::int64_t run, std::int64_t tick);

  /// From every table that has a column `run`, users' own included.
  void erase_runs(const std::vector<std::int64_t>& runs);

  /// Forgets the agents that only deleted runs had sampled.
  void erase_unused_ids();

  // Merging: copying.cpp.

  /// Copies all but their rows of `runs` from the database that is attached as `source`. The keys
  /// are the runs' ids there, and the values their ids here.
  void copy_runs(const std::map<std::int64_t, std::int64_t>& ids);

  /// Of a table in `source`, all but `run` and the row's own number, as identifiers. The table here
  /// gains those that it lacks.
  std::vector<std::string> copied_columns(const std::string& table);

  // Reading: reading.cpp.

  /// The series in which the run may have rows, by name.
  [[nodiscard]] std::vector<std::string> series_names(std::int64_t run) const;

  /// How many rows the run has in each series and table of events in which it has some.
  [[nodiscard]] NamedValues sizes(std::int64_t run) const;

  /// (tick, number of rows) from this tick on, ascending.
  [[nodiscard]] Rows ticks_of(const std::string& series, std::int64_t run, std::int64_t from) const;

  /// 0 if it has no rows.
  [[nodiscard]] std::int64_t last_tick_of(const std::string& series, std::int64_t run) const;

  /// Each field once, after `run` and `tick`. Empty if there is no such series.
  [[nodiscard]] std::vector<std::string> fields_of(const std::string& series) const;

  /// (tick, digest, history) by tick, ending with the run's fingerprint.
  [[nodiscard]] Rows digests(std::int64_t run) const;

  /// SQL for (name, value) of the run ?1, in order of name.
  static const char* const params_of_run;

  // Studies: studies.cpp.

  /// SQL for Archive::final_values(), of the runs in the JSON array ?1.
  static const char* const final_values_of_runs;

  void add_plan(const std::string& build_id, const std::vector<PlannedArm>& arms,
                const std::vector<std::int64_t>& seeds);
  void add_reuse(std::int64_t run, const std::string& build_id, const SweepPlace& place);
  void renew(std::int64_t run);

  /// Erases the plans of arms that have no runs.
  void erase_unused_plans();

  /// From the database that is attached as `source`. The later plan of an arm stays.
  [[nodiscard]] bool source_has_plans() const;
  void copy_plans();

  // Archive describes their rows.
  [[nodiscard]] Rows pooled_runs() const;
  [[nodiscard]] Rows plans() const;
  [[nodiscard]] Rows readings() const;
  [[nodiscard]] Rows sampled_parts(std::int64_t run) const;

 private:
  struct RunTable {
    std::string name;
    std::string definition;
    std::string key_prefix;  ///< A condition on `r` that lets its index be searched by run.
  };

  void create_storage();
  void create_views();
  void create_study_tables();
  void create_study_views();
  void erase_plans_of(const std::string& runs);

  /// Gives a table here the columns that the user has added to another, and lists those.
  std::string add_users_columns(const std::string& table, const std::string& other,
                                std::string_view file);

  /// `file` is "main" or "source".
  [[nodiscard]] std::optional<StoredSeries> find_series(const std::string& name,
                                                        std::string_view file = "main") const;
  [[nodiscard]] StoredSeries series_by_id(std::int64_t id, std::string_view file = "main") const;

  /// The built-in ones, and those that the run's watchers were to fill.
  [[nodiscard]] std::vector<std::int64_t> series_of(std::int64_t run,
                                                    std::string_view file = "main") const;

  /// Makes the series, or widens it, so that it has these columns.
  StoredSeries prepare(const StoredSeries& wanted);

  /// The tables with a column `run`, but for those of series.
  std::vector<RunTable> tables_of_runs(std::string_view file);

  void copy_series(std::int64_t id, const std::map<std::int64_t, std::int64_t>& ids);
  std::string kept_key(const RunTable& table);
  void copy_agent_ids(const StoredSeries& from);
  void upgrade_series(const std::string& name, const std::function<void(std::int64_t)>& count);

  [[nodiscard]] Rows query(const std::string& sql, const std::vector<Value>& arguments = {}) const {
    return {db_.getHandle(), sql, arguments, files_};
  }

  SQLite::Database& db_;
  ReadFiles files_;
  mutable Statements statements_{db_};
};

}  // namespace lockstep::detail::schema
