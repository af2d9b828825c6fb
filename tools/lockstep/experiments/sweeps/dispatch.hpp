// Hands out a sweep's jobs as workers come free, and stores what they bring in the one file.
#pragma once

#include <lockstep/experiments/sweeps/worker.hpp>
#include <lockstep/schema/store.hpp>

namespace lockstep::detail {

using SweepWorkers = std::vector<std::unique_ptr<SweepWorker>>;

/// Runs get their ids in the order of the jobs, whoever does them. After a signal, it starts no
/// more, and stores what there is. With `stop_on_failure`, it stores nothing after the first job in
/// that order that fails. `on_end` gets each job once its run is stored, by this sweep or another.
void dispatch(std::vector<Job> jobs, const SweepWorkers& workers, const schema::Store& store,
              const JobRules& rules, const std::function<void(const EndedJob&)>& on_end);

}  // namespace lockstep::detail
