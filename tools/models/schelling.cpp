// Schelling's segregation: those with too few neighbours of their own group move away.
#include <lockstep/spaces.hpp>

namespace lockstep::models {
namespace {

struct Params {
  int size = 40, agents = 1000, radius = 1, min_same = 3;
  static constexpr auto params =
      lockstep::params(param<&Params::size>("Cells along a side").range(1, 30'000),
                       param<&Params::agents>("How many, half in each group").range(0, 100'000'000),
                       param<&Params::radius>("How far neighbours can be").range(0),
                       param<&Params::min_same>("Like neighbours that make one happy").range(0));
};

struct Resident {
  int group = 0;
  bool happy = false;
  static constexpr auto fields = lockstep::fields<&Resident::group, &Resident::happy>();

  void step(Self& self, Grid& town, const Params& params) {
    happy = town.count_neighbours(self, params.radius, &Resident::group, group) >= params.min_same;
    if (!happy) town.move_to_empty(self);
  }
};

void set_up(Simulation& sim, const Params& params) {
  auto& town = sim.add<Grid>("town", {params.size, params.size});
  const Role residents = town.fill(sim, params.agents, [](int i) { return Resident{i % 2}; });
  sim.activate<&Resident::step>(residents, {.shuffled = true}, town, params);
}

}  // namespace

Model schelling() {
  return {"schelling", "Two groups segregate", set_up, 20, {"samples", "stats:fields=happy"}};
}

}  // namespace lockstep::models
