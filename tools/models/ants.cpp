// Ants on a random walk. After t ticks, each coordinate has variance t/12.
#include <lockstep/kernel.hpp>

namespace lockstep::models {
namespace {

struct Ant {
  double x = 0, y = 0;
  static constexpr auto fields = lockstep::fields<&Ant::x, &Ant::y>();

  void walk(Self& self) {
    x += self.random.uniform(-0.5, 0.5);
    y += self.random.uniform(-0.5, 0.5);
  }
};

struct Params {
  int ants = 100;
  static constexpr auto params =
      lockstep::params(param<&Params::ants>("How many ants").range(0, 100'000'000));
};

void set_up(Simulation& sim, const Params& params) {
  const Role ants = sim.role("mysimu", "ant");
  sim.launch<Ant>(params.ants, ants);
  sim.activate<&Ant::walk>(ants);
}

}  // namespace

Model ants() {
  return {.name = "ants",
          .summary = "Ants on a random walk",
          .set_up = set_up,
          .ticks = 100,
          .watchers = {"samples:name=positions,fields=x,y", "stats:fields=x,y", "population"}};
}

}  // namespace lockstep::models
