// Does some of a sweep's jobs for a fraction of a second, and leaves their runs in a spool.
//
// Each run must come out as it would in a process of its own. Starting a process costs more than a
// tiny run, so tiny runs share one. Sharing ends for good when a run changes LastingState. The last
// run of each shared process is also repeated alone, in case the model keeps state elsewhere.
#pragma once

#include <lockstep/experiments/sweeps/backlog.hpp>
#include <lockstep/schema/spool.hpp>

namespace lockstep::detail {

struct JobRules {
  schema::Provenance provenance;
  std::string file;    ///< The sweep's.
  double timeout = 0;  ///< For each run, in seconds. 0 is none.
  bool stop_on_failure = false;
};

/// What a worker has learnt about the model in earlier calls of run_jobs().
struct WorkerHistory {
  double seconds = 0;
  std::size_t runs = 0;
  bool changes_state = false;
  bool keeps_state = false;  ///< A run has come out differently after others than alone.
};

/// Returns how many of the first jobs it has done, whether they finished, failed or crashed.
std::size_t run_jobs(const Plan& plan, const JobRules& rules, std::span<const Job> jobs,
                     schema::Spool& spool, WorkerHistory& history);

}  // namespace lockstep::detail
