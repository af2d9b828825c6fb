// Lets runs of earlier builds stand for jobs, once reruns have shown that the code gives the same.
#pragma once

#include <lockstep/experiments/sweeps/backlog.hpp>

namespace lockstep::detail {

class Reuse {
 public:
  /// Finds the finished runs that have a job's experiment and unchanged files. A parameter that was
  /// added since a run counts at its default. If several builds have a run for a job, the newest is
  /// taken.
  Reuse(const Plan& plan, const std::vector<Job>& jobs, const std::string& db,
        const std::string& build_id, const Catalog& catalog);

  /// Reruns some runs of each build, and drops all of a build that one of them contradicts.
  /// Returns a line on each build.
  std::string check(int processes, double timeout);

  /// Takes the jobs that have a run out of the backlog. Returns those runs, each with its place.
  std::vector<std::pair<std::int64_t, schema::SweepPlace>> take_from(Backlog& backlog) const;

 private:
  struct Match {
    Job job;
    std::int64_t run;
  };

  /// How a rerun departs from one of the sample; empty if none does.
  [[nodiscard]] std::string departure_in(const std::vector<Match>& sample, int processes,
                                         double timeout) const;

  const Plan& plan_;
  std::string db_;
  std::map<std::string, std::vector<Match>> by_build_;  // In the order of the plan.
};

}  // namespace lockstep::detail
