// The experiment that made a stored run.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>

namespace lockstep::detail {

/// The run's experiment, with the keys of `changes` replaced. It reads the stored copies of the
/// run's files. An InputError says that the run cannot be reproduced, or that this program cannot
/// read it. Parameters that the model no longer has are left out, so the caller must check the
/// digests.
Experiment experiment_of(const StoredRun& run, const Catalog& catalog, const Json& changes);

/// The run's experiment, for resuming it. A file that the run had not read yet is read from disk,
/// where the run would have looked for it.
Experiment experiment_to_continue(const StoredRun& run, const Catalog& catalog);

/// A line that names the run's parameters that the model no longer has; empty if there are none.
std::string note_on_removed_params(const StoredRun& run, const Model& model);

}  // namespace lockstep::detail
