// People hand coins to each other at random, and a few of them end up rich.
#include <lockstep/program.hpp>

using namespace lockstep;

// An experiment file or -p NAME=VALUE changes these.
struct Params {
  int people = 1000;
  int coins = 5;
  static constexpr auto params =
      lockstep::params(param<&Params::people>("How many people").range(2),
                       param<&Params::coins>("What each starts with").range(0));
};

// A message. It arrives in the next tick.
struct Coin {};

// An agent. Its declared fields can be recorded, and are in the run's fingerprint.
struct Person {
  int coins = 0;
  static constexpr auto fields = lockstep::fields<&Person::coins>();

  void trade(Self& self, Role people) {
    while (self.receive<Coin>()) ++coins;
    if (coins > 0 && self.send(people, Coin{})) --coins;  // To one random other person.
  }
};

void set_up(Simulation& sim, const Params& params) {
  const Role people = sim.role("town", "person");
  sim.launch(params.people, Person{params.coins}, people);
  sim.activate<&Person::trade>(people, /*its further argument:*/ people);
}

int main(int argc, char** argv) {
  const Model wealth{.name = "wealth",
                     .summary = "People hand coins to each other at random",
                     .set_up = set_up,
                     .ticks = 200,
                     .watchers = {"stats"}};
  return lockstep::main(argc, argv, {.models = {wealth}});
}
