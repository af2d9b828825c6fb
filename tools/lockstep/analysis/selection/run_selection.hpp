// What a name stands for: one run, or a group of them.
#pragma once

#include <lockstep/analysis/selection/run_group.hpp>

namespace lockstep::detail {

/// Empty if the name is not that of one run, and so may be a group's.
std::optional<StoredRun> single_run(const std::string& name, const std::string& default_file);

/// Lines that say which runs of the group a summary, export or report lacks.
std::string note_on_absent_runs(const RunGroup& group);

}  // namespace lockstep::detail
