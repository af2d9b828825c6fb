// The prompt of `run --interactive`.
#pragma once

#include <iosfwd>
#include <lockstep/experiments/running/run_controller.hpp>

namespace lockstep::detail {

/// Takes commands for an open run from standard input, until the user quits or the run fails. The
/// run is over afterwards.
void run_prompt(RunController& run, std::ostream& out);

}  // namespace lockstep::detail
