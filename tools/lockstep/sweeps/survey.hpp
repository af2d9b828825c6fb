// Checks a plan by setting each of its arms up, and finds which of its runs a file lacks.
#pragma once

#include <lockstep/schema/values/records.hpp>
#include <lockstep/sweeps/plan.hpp>
#include <set>

namespace lockstep {

/// One run of a plan.
struct Job {
  std::size_t arm = 0;
  schema::SweepPlace place;
  std::int64_t id = 0;
};

struct Survey {
  struct Arm {
    std::string name;    ///< As in sweep_runs.arm.
    std::string digest;  ///< Also covers the watchers.
  };

  /// It is an InputError if an arm is refused.
  Survey(const Plan& plan, int processes);

  std::vector<Arm> arms;
  std::set<std::string> series;  ///< Those that the watchers record.
  std::set<std::string> files;   ///< The paths that the set-ups read.
};

struct Backlog {
  struct Rules {
    std::size_t shard = 0;
    std::size_t shards = 1;
    std::string build_id;  ///< Runs of another build are not done, unless this is empty.
    bool retry_failed = false;
  };

  Backlog(const Plan& plan, const Survey& survey, const std::string& db, const Rules& rules);

  std::vector<Job> jobs;  ///< In the order of the plan, without ids.
  std::size_t finished = 0;
  std::size_t failed = 0;
  std::size_t by_other_code = 0;  ///< Among the jobs.
};

}  // namespace lockstep
