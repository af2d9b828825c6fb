// Termites wander, pick up a wood chip and drop it beside another, and so the piles become fewer.
#include <lockstep/spaces.hpp>

namespace lockstep::models {
namespace {

struct Params {
  int size = 50, termites = 100;
  double density = 0.2;
  static constexpr auto params =
      lockstep::params(param<&Params::size>("Patches along a side").range(1, 30'000),
                       param<&Params::termites>("How many").range(0, 100'000'000),
                       param<&Params::density>("The share of patches with a chip").range(0, 1));
};

enum class Errand : std::uint8_t { find_chip, find_pile, find_room, get_away };
constexpr auto enum_names(Errand /*tag*/) {
  return std::array{"find_chip", "find_pile", "find_room", "get_away"};
}

struct Termite {
  Errand errand = Errand::find_chip;

  [[nodiscard]] bool carrying() const {
    return errand == Errand::find_pile || errand == Errand::find_room;
  }

  static constexpr auto fields = lockstep::fields<&Termite::errand, &Termite::carrying>();

  void work(Self& self, Turtles& ground, Layer<bool>& chips) {
    ground.turn(self, self.random.uniform(-50, 50));
    ground.forward(self);
    bool& chip = chips[ground.patch(self)];
    const bool wants_chip = errand == Errand::find_chip || errand == Errand::find_pile;
    if (chip != wants_chip) return;
    if (errand == Errand::find_chip || errand == Errand::find_room) {
      chip = !chip;
      ground.set_heading(self, self.random.uniform(0, 360));
      ground.forward(self, 20);
    }
    errand = static_cast<Errand>((static_cast<int>(errand) + 1) % 4);
  }
};

// Chips that touch, also at a corner, are one pile.
int count_piles(const Layer<bool>& chips) {
  const Lattice& patches = chips.lattice();
  std::vector<bool> left(chips.values().begin(), chips.values().end());
  std::vector<Cell> front;
  const auto take = [&](Cell cell) {
    if (left[patches.index(cell)]) front.push_back(cell);
    left[patches.index(cell)] = false;
  };
  int piles = 0;
  for (std::uint32_t index = 0; index < left.size(); ++index) {
    if (!left[index]) continue;
    ++piles;
    for (take(patches.cell(index)); !front.empty();) {
      const Cell cell = front.back();
      front.pop_back();
      patches.for_each_cell(cell, moore(), take);
    }
  }
  return piles;
}

void set_up(Simulation& sim, const Params& params) {
  const double side = params.size;
  auto& ground = sim.add<Turtles>("ground", {side, side, true});
  auto& chips = sim.add<Layer<bool>>("chips", {params.size, params.size, true});
  for (bool& chip : chips.values()) chip = sim.random().bernoulli(params.density);
  const Role termites = sim.role("mound", "termite");
  for (int i = 0; i < params.termites; ++i) {
    const Address termite = sim.launch(Termite{}, termites);
    ground.place(termite, ground.random_point(sim.random()));
    ground.set_heading(termite, sim.random().uniform(0, 360));
  }
  sim.activate<&Termite::work>(termites, {.shuffled = true}, ground, chips);
  sim.after_tick([&chips](Simulation& sim) {
    if (sim.now() % 100 == 0) sim.report("piles", count_piles(chips));
  });
}

}  // namespace

Model termites() {
  return {.name = "termites",
          .summary = "Termites gather wood chips into piles",
          .set_up = set_up,
          .ticks = 2000,
          .watchers = {"samples:every=100", "environment:name=chips,every=100",
                       "stats:fields=carrying,every=10", "stats:environment=chips,every=10"},
          .fingerprint_every = 10};
}

}  // namespace lockstep::models
