// Schelling's segregation: those with too few neighbours of their own group move away.
#include <lockstep/spaces.hpp>

namespace lockstep::models {
namespace {

struct Params {
  int size = 40, agents = 1000, radius = 1, min_same = 3;
  static constexpr auto params = lockstep::params(
      param("size", &Params::size, "Cells along a side").range(1, 30'000),
      param("agents", &Params::agents, "How many, half in each group").range(0, 100'000'000),
      param("radius", &Params::radius, "How far neighbours can be").range(0),
      param("min_same", &Params::min_same, "Like neighbours that make one happy").range(0));
};

struct Resident {
  int group = 0;
  bool happy = false;
  static constexpr auto fields =
      lockstep::fields(field("group", &Resident::group), field("happy", &Resident::happy));

  void step(Self& self, Grid& town, const Params& params) {
    int same = 0;
    town.for_each_neighbour<Resident>(self, params.radius,
                                      [&](const Resident& other) { same += other.group == group; });
    happy = same >= params.min_same;
    if (!happy && town.empty_cells() > 0) town.move(self, town.random_empty_cell(self.random));
  }
};

void set_up(Simulation& sim, const Params& params) {
  auto& town = sim.add<Grid>("town", {params.size, params.size});
  const Role residents = sim.role("town", "resident");
  for (int i = 0; i < params.agents; ++i) {
    town.place(sim.launch(Resident{i % 2}, residents), town.random_empty_cell(sim.random()));
  }
  sim.activate<&Resident::step>(residents, {.shuffled = true}, town, params);
}

}  // namespace

Model schelling() {
  return {.name = "schelling",
          .summary = "Two groups segregate on a grid",
          .set_up = set_up,
          .ticks = 20,
          .watchers = {"samples", "stats:fields=happy"}};
}

}  // namespace lockstep::models
