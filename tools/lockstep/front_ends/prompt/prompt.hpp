// The prompt of `run --interactive`.
#pragma once

#include <iosfwd>
#include <lockstep/experiments/running/execution.hpp>

namespace lockstep {

/// Takes commands from standard input until the user quits, and says how the run ended.
Status run_prompt(Execution& execution, std::ostream& out);

}  // namespace lockstep
