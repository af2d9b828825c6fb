// A change that the experimenter makes to an agent, for a what-if run.
#pragma once

#include <lockstep/core/identity.hpp>
#include <string>

namespace lockstep {

struct Intervention {
  Tick tick = 0;
  Address agent;
  std::string field;  ///< A data member that its type declares, or what a space knows of it.
  std::string value;  ///< JSON.
};

}  // namespace lockstep
