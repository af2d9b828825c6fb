// The commands of every Lockstep program.
#pragma once

#include <lockstep/cli/command.hpp>

namespace lockstep {

Command models_command();
Command watchers_command();
Command run_command();
Command runs_command();
Command show_command();
Command query_command();
Command compare_command();

inline constexpr const char* run_names_help =
    "A run is named by its id, by `last`, or by a label that only it has.\n"
    "Any of these may follow a file and a colon, as in old.db:3.";

}  // namespace lockstep
