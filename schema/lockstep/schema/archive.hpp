// Reads a file of runs. All that one Archive returns comes from one state of the file.
#pragma once

#include <filesystem>
#include <lockstep/schema/rows.hpp>
#include <memory>

namespace SQLite {
class Database;
}

namespace lockstep::schema {

class Archive {
 public:
  explicit Archive(const std::filesystem::path& file);

  [[nodiscard]] Rows query(const std::string& sql, const std::vector<Value>& arguments = {}) const;

  /// The runs that an id, "last" or a label stands for.
  [[nodiscard]] std::vector<std::int64_t> find(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> labels() const;

  /// A line for each run.
  [[nodiscard]] Rows runs() const;

  /// Every column of `runs`.
  [[nodiscard]] NamedValues run(std::int64_t id) const;

  /// (tick, digest, parts) by tick, ending with the run's fingerprint.
  [[nodiscard]] Rows digests(std::int64_t run) const;

  /// The metrics of the last tick that has any.
  [[nodiscard]] NamedValues final_metrics(std::int64_t run) const;

  /// How many rows the run has in each series in which it has some.
  [[nodiscard]] NamedValues series_sizes(std::int64_t run) const;

 private:
  std::shared_ptr<SQLite::Database> db_;
};

}  // namespace lockstep::schema
