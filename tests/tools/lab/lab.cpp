// A user's program, on the public API alone: models that misbehave on request, and a watcher type.
#include <lockstep/program.hpp>
#include <lockstep/spaces.hpp>

#include "bad_disk.hpp"
#include "bad_timing.hpp"
#include "faulty.hpp"
#include "growing.hpp"

namespace {

using namespace lockstep;

struct Greeting {
  double mood = 0;
  static constexpr auto fields = lockstep::fields(field("mood", &Greeting::mood));
};

// Uses every distribution and most of the maths, and is born, talks and dies.
struct Creature {
  Role kin;
  double mood = 0;
  std::int64_t luck = 0;
  static constexpr auto fields =
      lockstep::fields(field("mood", &Creature::mood), field("luck", &Creature::luck));

  void live(Self& self) {
    Random& random = self.random;
    while (const auto greeting = self.receive<Greeting>())
      mood += maths::sin(greeting->payload.mood);
    mood = (mood * 0.9) + random.normal();
    mood += maths::pow(random.exponential(2), 1.5) * maths::cos(mood);
    mood += maths::log(1 + maths::exp(-mood));
    luck += random.poisson(3);
    luck += random.poisson(50);
    luck += static_cast<std::int64_t>(random.weighted(std::array{1.0, 2.0, 3.0}));
    const Tick delay = random.integer(1, 3);
    self.send(kin, Greeting{mood}, delay);
    LOCKSTEP_LOG(self, debug, "luck {}", luck);
    if (random.bernoulli(0.1)) self.sim.launch(Creature{kin}, kin);
    if (random.bernoulli(0.1)) self.die();
  }
};

enum class Fault : std::uint8_t { none, set_up, tick, halt, blip };
constexpr auto enum_names(Fault /*tag*/) {
  return std::array{"none", "set_up", "tick", "halt", "blip"};
}

struct Params {
  Fault fault = Fault::none;
  Tick at = 5;
  double rate = 0.5;
  bool flag = false;
  std::string note;
  std::vector<int> sizes;

  static constexpr auto params = lockstep::params(
      param("fault", &Params::fault, "What goes wrong"), param("at", &Params::at).range(0),
      param("rate", &Params::rate).range(0, 1), param("flag", &Params::flag),
      param("note", &Params::note), param("sizes", &Params::sizes));
};

struct Lamp {
  bool lit = false;
  static constexpr auto fields = lockstep::fields(field("lit", &Lamp::lit));
};

void set_up(Simulation& sim, const Params& params) {
  if (params.fault == Fault::set_up) throw std::runtime_error("no zoo today");
  const Role kin = sim.role("zoo", "creature");
  sim.launch(50, Creature{kin}, kin);
  sim.activate<&Creature::live>(kin, {.shuffled = true});

  const Role lamps = sim.role("zoo", "lamp");
  sim.launch(Lamp{}, lamps);
  sim.activate<Lamp>(lamps, [params](Lamp& lamp, Self& self) {
    const Fault fault = self.now() == params.at ? params.fault : Fault::none;
    if (fault == Fault::tick) throw std::runtime_error("blown");
    if (fault == Fault::halt) self.sim.halt();
    lamp.lit = fault == Fault::blip;
  });
}

Procedure<> listen(Self self, Subject<Greeting> bell) {
  co_await self.wait(bell);
  co_await self.wait(bell, {.from = {7}});
}

// The listener hears the first signal only if the clock lets it start waiting in time.
void set_up_porch(Simulation& sim) {
  const auto bell = sim.subject<Greeting>("bell");
  Self self = sim.from_outside();
  std::ignore = self.join([=]() mutable { self.signal(bell, {0.5}); }, listen(self, bell));
}

struct VillageParams {
  std::string edges;
  static constexpr auto params = lockstep::params(param("edges", &VillageParams::edges));
};

struct Fair {
  int visits = 0;
  static constexpr auto fields = lockstep::fields(field("visits", &Fair::visits));
};

struct Villager {
  double opinion = 0;
  static constexpr auto fields = lockstep::fields(field("opinion", &Villager::opinion));

  void talk(Self& self, const Network& ties, Global<Fair>& fair) {
    opinion += self.random.uniform();
    ties.for_each_neighbour<Villager>(self, [&](const Villager& other, Network::Neighbour tie) {
      opinion += tie.weight * (other.opinion - opinion) / 10;
    });
    ++fair->visits;
  }
};

void set_up_village(Simulation& sim, const VillageParams& params) {
  auto& ties = sim.add<Network>("ties");
  const Role villagers = sim.role("village", "villager");
  ties.populate(sim, Graph::load(sim, params.edges), Villager{}, villagers);
  sim.activate<&Villager::talk>(villagers, {}, ties, sim.add<Global<Fair>>("fair"));
}

struct SwarmParams {
  int flies = 100;
  double turnover = 0.3;
  Tick fails_at = never;
  static constexpr auto params = lockstep::params(param("flies", &SwarmParams::flies),
                                                  param("turnover", &SwarmParams::turnover),
                                                  param("fails_at", &SwarmParams::fails_at));
};

struct Fly {
  double x = 0;
  static constexpr auto fields = lockstep::fields(field("x", &Fly::x));
};

// Each death is made up for by a birth. The first fly lives for ever, and one in seven is marked.
void set_up_swarm(Simulation& sim, const SwarmParams& params) {
  const Role flies = sim.role("swarm", "fly");
  const auto hatch = [&sim, flies, marked = sim.role("swarm", "marked"),
                      hatched = std::make_shared<std::int64_t>()] {
    (*hatched)++ % 7 == 0 ? sim.launch(Fly{}, flies, marked) : sim.launch(Fly{}, flies);
  };
  for (int i = 0; i < params.flies; ++i) hatch();
  sim.activate<Fly>(flies, [=](Fly& fly, Self& self) {
    fly.x += self.random.uniform();
    if (self.address.id == 1 || !self.random.bernoulli(params.turnover)) return;
    hatch();
    self.die();
  });
  sim.activate([](Simulation&) { throw std::runtime_error("swatted"); }, {.from = params.fails_at});
}

struct MoodyParams {
  double above = 0;
  static constexpr auto params = lockstep::params(param("above", &MoodyParams::above));
};

struct Moody : Watcher {
  Table& table;
  Probe creatures;
  double above;

  void observe() const {
    creatures.for_each<Creature>([&](const Creature& creature, Address address) {
      if (creature.mood > above) table.add(address, creature.mood);
    });
  }
};

void attach_moody(Watching& watching, const MoodyParams& params) {
  Table& table =
      watching.recorder.table("moody", {{"agent", ValueType::address}, {"mood", ValueType::real}});
  watching.watch(Moody{{}, table, Probe(watching.role("zoo", "creature")), params.above});
}

}  // namespace

int main(int argc, char** argv) {
  install_bad_disk();
  install_bad_timing();
  return lockstep::main(argc, argv,
                        {.models = {{.name = "zoo", .set_up = set_up, .ticks = 20},
                                    {.name = "village", .set_up = set_up_village, .ticks = 10},
                                    faulty_model(),
                                    office_model(),
                                    evolving_model(),
                                    {.name = "swarm", .set_up = set_up_swarm, .ticks = 10},
                                    {.name = "porch", .set_up = set_up_porch}},
                         .watchers = {{.name = "moody", .attach = attach_moody}}});
}
