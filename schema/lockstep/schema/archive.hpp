// Reads a file of runs. All that one Archive returns comes from one state of the file.
#pragma once

#include <filesystem>
#include <lockstep/schema/rows.hpp>
#include <map>
#include <memory>

namespace lockstep::schema {

/// Whether a file that exists has no tables yet. One that is not ours is refused.
bool is_blank(const std::filesystem::path& file);

class Archive {
 public:
  explicit Archive(const std::filesystem::path& file);

  [[nodiscard]] Rows query(const std::string& sql, const std::vector<Value>& arguments = {}) const;

  /// For users' SQL, whose parameters are :name, @name, $name or ?1. Each needs a value, and each
  /// value a parameter.
  [[nodiscard]] Rows query_by_name(const std::string& sql, const NamedValues& parameters) const;

  /// Lets statements read another SQLite file, under a name.
  void attach(const std::filesystem::path& file, const std::string& name);

  /// The runs that an id, "last" or a label stands for.
  [[nodiscard]] std::vector<std::int64_t> find(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> labels() const;

  /// A line for each run.
  [[nodiscard]] Rows runs() const;

  /// Every column of `runs`.
  [[nodiscard]] NamedValues run(std::int64_t id) const;

  /// (tick, digest, parts) by tick, ending with the run's fingerprint.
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

  /// (id, seed, experiment) of the finished runs with a label, or of all if it is empty.
  [[nodiscard]] Rows finished_runs(const std::string& label) const;

  /// (digest, status, build_id) of the runs of sweeps that have finished or failed.
  [[nodiscard]] Rows swept() const;

  /// (arm, run) of the runs that a summary counts, with a label or with any if it is empty.
  [[nodiscard]] Rows arms(const std::string& label) const;

  /// (id, status, error) of every run.
  [[nodiscard]] Rows endings() const;

  /// (run, name, value) for every finished run.
  [[nodiscard]] Rows all_final_metrics() const;

  [[nodiscard]] std::string experiment(std::int64_t run) const;
  [[nodiscard]] std::vector<std::string> series_names() const;
  [[nodiscard]] std::vector<std::string> columns_of(const std::string& table) const;

  /// How many rows the run has in each series in which it has some.
  [[nodiscard]] NamedValues series_sizes(std::int64_t run) const;

  /// The same, and then for the tables of agents, tasks and procedures.
  [[nodiscard]] NamedValues table_sizes(std::int64_t run) const;

 private:
  /// The (name, value) rows of a statement, which stays prepared for the next run.
  [[nodiscard]] NamedValues named_values(const char* sql,
                                         const std::vector<Value>& arguments) const;

  ReadFiles files_;  // The file itself, and then those that are attached.
  mutable std::map<const char*, Rows> prepared_;
};

}  // namespace lockstep::schema
