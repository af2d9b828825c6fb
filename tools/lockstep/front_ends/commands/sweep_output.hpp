// What `sweep` prints: its plan, its progress, each failure, and the result.
#pragma once

#include <lockstep/common/output.hpp>
#include <lockstep/experiments/sweeps/backlog.hpp>
#include <lockstep/front_ends/terminal/command.hpp>
#include <lockstep/front_ends/terminal/progress.hpp>

namespace lockstep::detail {

void show_plan(const Plan& plan, const Backlog& backlog, const Arguments& arguments);

class SweepOutput {
 public:
  /// Starts with the runs that were done before.
  SweepOutput(const Plan& plan, const Backlog& backlog, const Arguments& arguments);

  void note(const EndedJob& ended);

  /// Prints the result, and returns the exit code.
  int conclude(double seconds, const std::string& db);

 private:
  void note_failure(const EndedJob& ended);

  const Plan& plan_;
  const Arguments& arguments_;
  std::size_t skipped_;
  std::size_t planned_;
  std::size_t ran_ = 0;
  std::map<std::string, std::size_t> counts_;  // By status.
  Report failures_ = Report::array();
  ProgressLine progress_;
  bool on_terminal_;
};

}  // namespace lockstep::detail
