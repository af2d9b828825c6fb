// Says where a model's process has died.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>

namespace lockstep::detail {

/// Such as "tick 5: " or "set-up: ", for a tick as in ModelPosition.
std::string place_of_death(Tick tick);

/// Adds the agent, as in "tick 5: agent 7 (Ant): ", if a traced rerun dies at that tick within
/// seconds. The rerun spares the normal step loop from tracking whose turn it is.
std::string find_crash_site(const Experiment& experiment, Tick tick, double seconds_to_crash);

/// The stored run's experiment for find_crash_site(); empty if the run is not reproducible. It
/// holds copies of the run's files, because the forked rerun must not use this process's
/// connection.
std::optional<Experiment> experiment_to_trace(const StoredRun& run, const Catalog& catalog);

/// The error of a run that took longer than this. It follows place_of_death().
std::string timeout_error(double seconds);

}  // namespace lockstep::detail
