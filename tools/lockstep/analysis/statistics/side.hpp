// One side of a comparison of groups: runs of one arm, or outside numbers from a CSV file.
#pragma once

#include <lockstep/analysis/selection/run_group.hpp>
#include <lockstep/analysis/statistics/group_test.hpp>
#include <lockstep/recorder/metric_registry.hpp>

namespace lockstep::detail {

struct Side {
  struct Failure {
    std::int64_t run;
    std::string status;
    std::string error;
  };

  /// With the final metrics, or those at a tick.
  Side(const std::string& name, const std::string& default_file, std::optional<Tick> tick);

  [[nodiscard]] bool is_outside() const { return !group; }

  std::string name;
  std::optional<RunGroup> group;
  Tally tally;
  std::size_t repeats = 0;                        ///< Runs of a seed that another has outranked.
  std::map<std::int64_t, std::int64_t> finished;  ///< Runs by seed. A file's rows are numbered.
  std::map<std::int64_t, Failure> failures;       ///< By seed.
  std::map<std::string, BySeed> metrics;
  std::map<std::string, Measure> measures;
  std::map<std::string, std::string> text_columns;  ///< As in OutsideNumbers.

 private:
  void read_runs(std::optional<Tick> tick);
  void read_table(std::optional<Tick> tick);
};

/// Pairing leaves out the seeds that only one side has, so they must be few.
bool seeds_pair(const Side& a, const Side& b);

/// The best verdict that the unfinished runs allow. It is `equivalent` if they do not limit it.
Verdict judge_absent_runs(const Side& a, const Side& b);

}  // namespace lockstep::detail
