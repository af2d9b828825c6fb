// The experiment that made a stored run.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>

namespace lockstep {

/// With the stored copies of its files, and with these keys replaced. It is an InputError if the
/// run cannot be reproduced, or this program does not understand it. Parameters that the model no
/// longer has are left out, so the caller must check the digests.
Experiment experiment_of(const StoredRun& run, const Catalog& catalog, const Json& changes);

/// The same, for taking the run further. Files that it had not come to are looked for where it
/// would have looked.
Experiment experiment_to_continue(const StoredRun& run, const Catalog& catalog);

/// A line that names the run's parameters that the model no longer has; empty if there are none.
std::string note_on_removed_params(const StoredRun& run, const Model& model);

}  // namespace lockstep
