// The experiment that made a stored run.
#pragma once

#include <lockstep/experiment/experiment.hpp>
#include <lockstep/runs/stored_run.hpp>

namespace lockstep {

/// With the stored copies of its files, and with these keys replaced. It is an InputError if the
/// run cannot be reproduced, or this program does not understand it.
Experiment experiment_of(const StoredRun& run, const Catalog& catalog, const Json& changes);

}  // namespace lockstep
