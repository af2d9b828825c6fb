#include "growing.hpp"

namespace {

using namespace lockstep;

struct OfficeParams {
  int clerks = 100;
  double turnover = 0.4;
  static constexpr auto params = lockstep::params(param("clerks", &OfficeParams::clerks),
                                                  param("turnover", &OfficeParams::turnover));
};

Procedure<> pause_briefly(Self self) { co_await self.sleep(1); }

struct Clerk : TaskAgent {
  double x = 0;
  int desk = 0;
  static constexpr auto fields =
      lockstep::fields(field("x", &Clerk::x), field("desk", &Clerk::desk));
};

// The first clerk stays for ever, and one in seven is senior.
void set_up_office(Simulation& sim, const OfficeParams& params) {
  const Role clerks = sim.role("office", "clerk");
  const auto file = sim.skill("file");
  const auto hire = [&sim, clerks, file, seniors = sim.role("office", "senior"),
                     hired = std::make_shared<int>()] {
    Clerk clerk;
    clerk.desk = *hired % 3;
    clerk.learn(file, [](Task&) {});
    (*hired)++ % 7 == 0 ? sim.launch(std::move(clerk), clerks, seniors)
                        : sim.launch(std::move(clerk), clerks);
  };
  for (int i = 0; i < params.clerks; ++i) hire();
  sim.activate<Clerk>(clerks, [=](Clerk& clerk, Self& self) {
    clerk.x += self.random.uniform();
    if (self.address.id > 1 && self.random.bernoulli(params.turnover)) {
      hire();
      self.die();
    } else if (self.random.bernoulli(0.5)) {
      self.sim.request(self.now() + 1, self.address, file);
      self.spawn(pause_briefly(self));
    }
  });
}

struct EvolvingParams {
  int week = 1;
  int roles = 0;
  std::string note = "baseline";
  double rate = 0.1 + 0.2;
  static constexpr auto params =
      lockstep::params(param("week", &EvolvingParams::week), param("roles", &EvolvingParams::roles),
                       param("note", &EvolvingParams::note), param("rate", &EvolvingParams::rate));
};

template <class Energy, bool capital = false>
struct Cow {
  Energy energy;
  static constexpr auto type_name = "Cow";
  static constexpr auto fields =
      lockstep::fields(field(capital ? "Energy" : "energy", &Cow::energy));
};

struct Moo {};

void set_up_evolving(Simulation& sim, const EvolvingParams& params) {
  const Role cows = sim.role("farm", params.week == 4 ? "Cow" : "cow");
  if (params.week == 1 && params.roles == 0) sim.launch(Cow<std::int64_t>{(1LL << 53) + 1}, cows);
  if (params.week == 2) sim.launch(Cow<double>{3}, cows);
  if (params.week == 3) sim.launch(Cow<std::string>{"007"}, cows);
  if (params.week == 4) sim.launch(Cow<double, true>{0.1 + 0.2}, cows);
  if (params.week == 5) sim.launch(Cow<double>{-0.0}, cows);
  if (params.week == 6) {  // Latin-1, and a character that XML cannot hold.
    const Address cow = sim.launch("Ren\xe9 \uFFFF", Cow<std::string>{"caf\xe9"}, cows,
                                   sim.role("\xe9table", "g\xe9nisse"));
    sim.launch(Cow<std::string>{"caf\xe8"}, cows);
    sim.from_outside().send(cow, Moo{});
    sim.report("g\xe9nie", 1);
  }
  for (int role = 0; role < params.roles; ++role)
    sim.launch(Cow<double>{params.rate * role}, sim.role("farm", std::to_string(role)));
  sim.report("rate", params.rate);
  sim.report("week", params.week);
  sim.activate([](Simulation&) {});
}

}  // namespace

Model office_model() {
  return {.name = "office",
          .set_up = set_up_office,
          .ticks = 10,
          .watchers = {"samples:role=clerk", "samples:role=senior", "stats:role=clerk", "messages",
                       "population", "tasks", "procedures"}};
}

Model evolving_model() { return {.name = "evolving", .set_up = set_up_evolving, .ticks = 2}; }
