// Says where a model's process has died.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>

namespace lockstep {

/// Such as "tick 5: " or "set-up: ", for a tick as in ModelPosition.
std::string place_of_death(Tick tick);

/// The same with the agent, as in "tick 5: agent 7 (Ant): ", if a traced rerun dies there too
/// within seconds. That spares the step loop from keeping track of it.
std::string find_crash_site(const Experiment& experiment, Tick tick, double seconds_to_crash);

/// What follows the place, for a run that has taken longer than this.
std::string timeout_error(double seconds);

}  // namespace lockstep
