// Predators and prey: sheep eat grass, which grows back, and wolves eat sheep.
#include <lockstep/spaces.hpp>

namespace lockstep::models {
namespace {

struct Params {
  int size = 25, sheep = 60, wolves = 40, regrowth = 20;
  double sheep_birth = 0.2, wolf_birth = 0.1;
  static constexpr auto params = lockstep::params(
      param("size", &Params::size, "Cells along a side").range(1, 30'000),
      param("sheep", &Params::sheep, "How many at first").range(0, 100'000'000),
      param("wolves", &Params::wolves, "How many at first").range(0, 100'000'000),
      param("regrowth", &Params::regrowth, "Ticks that grass takes to grow").range(1),
      param("sheep_birth", &Params::sheep_birth, "The chance of a lamb in a tick").range(0, 1),
      param("wolf_birth", &Params::wolf_birth, "The chance of a cub in a tick").range(0, 1));
};

struct Animal {
  double energy = 0;
  static constexpr auto fields = lockstep::fields(field("energy", &Animal::energy));

  Cell wander(Self& self, Grid& meadow) {
    const Cell cell = meadow.random_cell_near(self, self.random);
    meadow.move(self, cell);
    energy -= 1;
    return cell;
  }
};

struct Sheep : Animal {
  static constexpr int food = 5;

  void live(Self& self, Grid& meadow, Layer<int>& regrowth, Role flock, const Params& params) {
    const Cell cell = wander(self, meadow);
    if (regrowth[cell] == 0) {
      regrowth[cell] = params.regrowth;
      energy += food;
    }
    if (energy < 1) return self.die();
    if (self.random.bernoulli(params.sheep_birth)) {
      meadow.place(self.sim.launch(Sheep{{energy /= 2}}, flock), cell);
    }
  }
};

struct Wolf : Animal {
  static constexpr int food = 13;

  void live(Self& self, Grid& meadow, Role pack, const Params& params) {
    const Cell cell = wander(self, meadow);
    if (const auto prey = meadow.random_agent<Sheep>(cell, self.random)) {
      self.sim.kill(*prey);
      energy += food;
    }
    if (energy < 0) return self.die();
    if (self.random.bernoulli(params.wolf_birth)) {
      meadow.place(self.sim.launch(Wolf{{energy /= 2}}, pack), cell);
    }
  }
};

template <class Species>
void release(Simulation& sim, Grid& meadow, int count, Role role) {
  for (; count > 0; --count) {
    const Species animal{{static_cast<double>(sim.random().integer(1, 2 * Species::food))}};
    meadow.place(sim.launch(animal, role), meadow.lattice().random_cell(sim.random()));
  }
}

void set_up(Simulation& sim, const Params& params) {
  auto& meadow =
      sim.add<Grid>("meadow", {.width = params.size, .height = params.size, .shared = true});
  auto& regrowth = sim.add<Layer<int>>("regrowth", meadow.lattice());  // Grass is grown at 0.
  for (int& wait : regrowth.values()) {
    if (sim.random().bernoulli(0.5))
      wait = static_cast<int>(sim.random().integer(1, params.regrowth));
  }
  const Role flock = sim.role("meadow", "sheep");
  const Role pack = sim.role("meadow", "wolf");
  release<Sheep>(sim, meadow, params.sheep, flock);
  release<Wolf>(sim, meadow, params.wolves, pack);

  sim.activate<&Sheep::live>(flock, {.shuffled = true}, meadow, regrowth, flock, params);
  sim.activate<&Wolf::live>(pack, {.shuffled = true}, meadow, pack, params);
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
