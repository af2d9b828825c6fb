// Repeats a stored run up to its last tick, so that its recording can go on from there.
#pragma once

#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/experiments/stored/digest_check.hpp>

namespace lockstep::detail {

/// Throws an InputError if the run has finished, or has failed in a way that would recur.
void require_resumable(const StoredRun& run);

/// Takes a ready run, whose settings have `check`, to the stored run's last tick. Returns how it
/// departs from the stored run, which is called `name`; empty if it does not.
std::string catch_up_with(RunController& run, const DigestCheck& check, Tick last,
                          const std::string& name);

}  // namespace lockstep::detail
