// Runs an experiment once for each factor, each time in a new process, and compares the traces.
#pragma once

#include <lockstep/analysis/checks/audit.hpp>

namespace lockstep::detail {

struct FactorResult {
  Factor factor;
  bool tested = false;
  std::optional<Departure> departure{};
};

/// Starts this program again with `command_line` for each factor. That command must call
/// run_if_audit_trial(). An InputError says that the set-up refuses the experiment.
std::vector<FactorResult> audit_factors(const Experiment& experiment,
                                        const std::vector<std::string>& command_line, int jobs);

/// If audit_factors() has started this process, writes the trace that it wants and returns true.
bool run_if_audit_trial(const Experiment& experiment);

}  // namespace lockstep::detail
