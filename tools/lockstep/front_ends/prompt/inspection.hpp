// Describes the agents and procedures of a simulation that stands still.
#pragma once

#include <lockstep/api/simulation.hpp>
#include <string>

namespace lockstep::detail {

/// The live agent with this id, or the only one with this name. Otherwise an InputError.
Address find_agent(const Simulation& sim, const std::string& word);

/// A page of agents from `first` on, with their states and trays.
std::string list_agents(const Simulation& sim, Address first);

/// What the first few waiting procedures wait for. Empty if there are none.
std::string list_procedures(const Simulation& sim, std::size_t most);

/// One agent's fields, roles and messages.
std::string describe_agent(const Simulation& sim, Address agent);

}  // namespace lockstep::detail
