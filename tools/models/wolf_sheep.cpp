// Predators and prey: sheep eat grass, which grows back, and wolves eat sheep.
#include <lockstep/spaces.hpp>

namespace lockstep::models {
namespace {

struct Params {
  int size = 25, sheep = 60, wolves = 40, regrowth = 20;
  double sheep_birth = 0.2, wolf_birth = 0.1;
  static constexpr auto params =
      lockstep::params(param<&Params::size>("Cells along a side").range(1, 30'000),
                       param<&Params::sheep>("How many at first").range(0, 100'000'000),
                       param<&Params::wolves>("How many at first").range(0, 100'000'000),
                       param<&Params::regrowth>("Ticks that grass takes to grow").range(1),
                       param<&Params::sheep_birth>("The chance of a lamb in a tick").range(0, 1),
                       param<&Params::wolf_birth>("The chance of a cub in a tick").range(0, 1));
};

struct Sheep {
  double energy = 0;
  static constexpr int food = 5;
  static constexpr auto fields = lockstep::fields<&Sheep::energy>();

  void live(Self& self, Grid& meadow, Layer<int>& regrowth, const Params& params) {
    int& wait = regrowth[meadow.random_step(self)];
    energy -= 1;
    if (wait == 0) {
      wait = params.regrowth;
      energy += food;
    }
    if (energy < 1) return self.die();
    if (self.random.bernoulli(params.sheep_birth)) self.breed(Sheep{energy /= 2});
  }
};

struct Wolf {
  double energy = 0;
  static constexpr int food = 13;
  static constexpr auto fields = lockstep::fields<&Wolf::energy>();

  void live(Self& self, Grid& meadow, const Params& params) {
    const auto prey = meadow.random_agent<Sheep>(meadow.random_step(self), self.random);
    energy -= 1;
    if (prey && self.sim.kill(*prey) == Outcome::ok) energy += food;
    if (energy < 0) return self.die();
    if (self.random.bernoulli(params.wolf_birth)) self.breed(Wolf{energy /= 2});
  }
};

void set_up(Simulation& sim, const Params& params) {
  auto& meadow = sim.add<Grid>("meadow", {params.size, params.size, false, /*shared=*/true});
  auto& regrowth = sim.add<Layer<int>>("regrowth", meadow.lattice());  // Grass is grown at 0.
  const auto up_to = [&](int most) { return static_cast<int>(sim.random().integer(1, most)); };
  for (int& wait : regrowth.values())
    wait = sim.random().bernoulli(0.5) ? up_to(params.regrowth) : 0;
  const Role flock = meadow.fill(sim, params.sheep, [&] { return Sheep(up_to(2 * Sheep::food)); });
  const Role pack = meadow.fill(sim, params.wolves, [&] { return Wolf(up_to(2 * Wolf::food)); });

  sim.activate<&Sheep::live>(flock, {.shuffled = true}, meadow, regrowth, params);
  sim.activate<&Wolf::live>(pack, {.shuffled = true}, meadow, params);
  sim.activate([&regrowth](Simulation&) {
    for (int& wait : regrowth.values()) wait -= wait > 0;
  });
  sim.after_tick([&regrowth](Simulation& sim) {
    sim.report("grass", std::ranges::count(regrowth.values(), 0));
  });
}

}  // namespace

Model wolf_sheep() {
  return {.name = "wolf_sheep",
          .summary = "Wolves, sheep and grass on a grid",
          .set_up = set_up,
          .ticks = 100,
          .watchers = {"stats:role=sheep,fields=energy", "stats:role=wolf,fields=energy",
                       "samples:role=sheep,every=10", "samples:role=wolf,every=10",
                       "environment:name=regrowth,every=10"},
          .fingerprint_every = 10};
}

}  // namespace lockstep::models
