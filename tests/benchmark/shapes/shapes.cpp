#include "shapes.hpp"

#include <lockstep/spaces.hpp>

namespace {

using namespace lockstep;

struct Params {
  int size = 100;
  static constexpr auto params = lockstep::params(param("size", &Params::size).range(1));
};

// "aa", "ab" and so on.
template <std::size_t I>
constexpr std::array<char, 3> letters{'a' + (I / 26), 'a' + (I % 26)};

struct Vitals {
  std::array<double, 50> values{};

  template <std::size_t I>
  [[nodiscard]] double value() const {
    return values[I];
  }
};

struct Wide : Vitals {
  static constexpr auto fields = []<std::size_t... I>(std::index_sequence<I...>) consteval {
    return lockstep::fields(field(letters<I>.data(), &Vitals::value<I>)...);
  }(std::make_index_sequence<50>());

  void drift(Self& self) {
    for (double& value : values) value += self.random.uniform(-0.5, 0.5);
  }
};

void wide(Simulation& sim, const Params& params) {
  const Role role = sim.role("shape", "agent");
  sim.launch<Wide>(params.size, role);
  sim.activate<&Wide::drift>(role);
}

struct Wordy {
  std::string mood = "calm";
  std::string diary = "has nothing to say so far";
  static constexpr auto fields =
      lockstep::fields(field("mood", &Wordy::mood), field("diary", &Wordy::diary));

  void muse(Self& self) {
    static constexpr std::array<std::string_view, 4> moods{"calm", "restless", "elated", "glum"};
    mood = self.random.pick(moods);
    diary.replace(self.random.below(diary.size()), 1, 1, mood[0]);
  }
};

void wordy(Simulation& sim, const Params& params) {
  const Role role = sim.role("shape", "agent");
  sim.launch<Wordy>(params.size, role);
  sim.activate<&Wordy::muse>(role);
}

template <std::size_t I>
struct Species {
  static constexpr std::string_view type_name = letters<I>.data();
  double x = 0, y = 0;
  static constexpr auto fields = lockstep::fields(field("x", &Species::x), field("y", &Species::y));

  void walk(Self& self) {
    x += self.random.uniform(-0.5, 0.5 + I);
    y += self.random.uniform(-0.5, 0.5);
  }
};

void mixed(Simulation& sim, const Params& params) {
  const Role role = sim.role("shape", "agent");
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    while (std::cmp_less(role.size(), params.size)) (sim.launch(Species<I>{}, role), ...);
    sim.activate<&Species<I>::walk...>(role);
  }(std::make_index_sequence<20>());
}

// Half are replaced in each tick, but for one in a hundred at first, whose old ids stay in use.
struct Mayfly {
  bool mortal = true;
  int age = 0;
  static constexpr auto fields = lockstep::fields(field("age", &Mayfly::age));

  void live(Self& self, Role role) {
    ++age;
    if (!mortal || self.random.bernoulli(0.5)) return;
    self.sim.launch(Mayfly{}, role);
    self.die();
  }
};

void churn(Simulation& sim, const Params& params) {
  const Role role = sim.role("shape", "agent");
  for (int i = 0; i < params.size; ++i) sim.launch(Mayfly{.mortal = i % 100 != 0}, role);
  sim.activate<&Mayfly::live>(role, {}, role);
}

struct Note {
  int value = 0;
  static constexpr auto fields = lockstep::fields(field("value", &Note::value));
};

struct Reader {
  std::int64_t total = 0;
  static constexpr auto fields = lockstep::fields(field("total", &Reader::total));

  void read(Self& self) {
    while (const auto note = self.receive<Note>()) total += note->payload.value;
  }
};

// Each group has an activator and ten agents, who write to each other, and now and then move on.
void groups(Simulation& sim, const Params& params) {
  const Role everyone = sim.role("shape", "agent");
  const auto villages = std::make_shared<std::vector<Role>>();
  while (std::ssize(*villages) < params.size / 10) {
    const Role home =
        villages->emplace_back(sim.role(std::to_string(villages->size()), "villager"));
    sim.launch<Reader>(10, everyone, home);
    sim.activate<Reader>(home, [=](Reader& reader, Self& self) {
      reader.read(self);
      self.send(home, Note{1});
      if (self.random.bernoulli(0.99)) return;
      self.leave(home.group());
      self.enrol(self.random.pick(*villages));
    });
  }
}

void broadcast(Simulation& sim, const Params& params) {
  const Role role = sim.role("shape", "agent");
  sim.launch<Reader>(params.size, role);
  sim.activate<&Reader::read>(role);
  sim.activate([=](Simulation& sim) { sim.from_outside().broadcast(role, Note{1}); });
}

// A hundred agents, whose messages take from 1 to `size` ticks.
void delays(Simulation& sim, const Params& params) {
  const Role role = sim.role("shape", "agent");
  sim.launch<Reader>(100, role);
  sim.activate<Reader>(role, [=](Reader& reader, Self& self) {
    reader.read(self);
    const Tick delay = self.random.integer(1, params.size);
    self.send(role, Note{1}, delay);
  });
}

// In each tick, another hundredth of the agents go on duty, and each writes to one who is.
void rota(Simulation& sim, const Params& params) {
  const Role everyone = sim.role("shape", "agent");
  const Role duty = sim.role("shape", "duty");
  sim.launch<Reader>(params.size, everyone);
  sim.activate<Reader>(duty, [=](Reader& reader, Self& self) {
    reader.read(self);
    self.leave(duty);
  });
  sim.activate<Reader>(everyone,
                       [=](Reader& /*reader*/, Self& self) {
                         if (self.random.bernoulli(0.01) && self.enrol(duty) == Outcome::ok)
                           self.send(duty, Note{1});
                       },
                       {.shuffled = true});
}

// Events that are planned in advance, each in a tick of its own.
void agenda(Simulation& sim, const Params& params) {
  for (Tick tick = 0; tick < params.size; ++tick) {
    sim.activate([](Simulation& sim) { sim.report("events", 1); }, {.from = tick, .to = tick});
  }
}

struct Voter {
  bool yes = false;
  static constexpr auto fields = lockstep::fields(field("yes", &Voter::yes));

  void listen(Self& self, const Network& friends) {
    int lead = 0;
    friends.for_each_neighbour<Voter>(self,
                                      [&](const Voter& other) { lead += other.yes ? 1 : -1; });
    yes = self.random.bernoulli(lead > 0 ? 0.9 : 0.1);
  }
};

void network(Simulation& sim, const Params& params) {
  const Role role = sim.role("shape", "agent");
  auto& friends = sim.add<Network>("friends");
  friends.populate(sim, Graph::scale_free(params.size, 3, sim.random()), Voter{}, role);
  sim.activate<&Voter::listen>(role, friends);
}

// Rows of a hundred patches.
void diffusion(Simulation& sim, const Params& params) {
  auto& heat = sim.add<Layer<double>>("heat", {.width = 100, .height = params.size / 100});
  for (double& value : heat.values()) value = sim.random().uniform();
  sim.activate([&heat](Simulation&) { heat.diffuse(0.1); });
}

}  // namespace

std::vector<Model> shapes() {
  const auto shape = [](const char* name, auto set_up, const std::vector<std::string>& watchers) {
    return Model{.name = name, .set_up = set_up, .ticks = 100, .watchers = watchers};
  };
  return {shape("wide", wide, {"samples", "stats"}),
          shape("wordy", wordy, {"samples", "stats:by=mood"}),
          shape("mixed", mixed, {"samples", "stats"}),
          shape("churn", churn, {"population", "stats"}),
          shape("groups", groups, {"population", "stats:role=agent"}),
          shape("broadcast", broadcast, {"messages"}),
          shape("delays", delays, {"messages"}),
          shape("rota", rota, {"population"}),
          shape("agenda", agenda, {}),
          shape("network", network, {"stats"}),
          shape("diffusion", diffusion, {"environment"})};
}
