// The models that the `lockstep` program ships.
#pragma once

#include <lockstep/kernel.hpp>
#include <vector>

namespace lockstep::models {

Model ants();
Model gossip();
Model tasks();
Model factorial();
Model relay();
Model bank();
Model schelling();
Model flocking();
Model wolf_sheep();
Model bees();
Model termites();

inline std::vector<Model> all() {
  return {ants(),      gossip(),   tasks(),      factorial(), relay(),   bank(),
          schelling(), flocking(), wolf_sheep(), bees(),      termites()};
}

}  // namespace lockstep::models
