// The field's reference models against hand-written programs, and parallel passes.
#include <fmt/core.h>

#include <algorithm>
#include <lockstep/spaces.hpp>
#include <models.hpp>

#include "by_hand.hpp"
#include "commands.hpp"
#include "workload.hpp"

namespace {

using enum Workload::Goal;
using namespace lockstep;
using lockstep::detail::Json;

struct Case {
  std::string name;
  Model model;
  Json params;
  std::function<by_hand::Result(int seed)> by_hand;
  double target;  // As a multiple of that one's time.

  [[nodiscard]] std::string arguments() const {
    std::string words = model.name;
    for (const auto& [key, value] : params.items())
      words += fmt::format(" -p {}={}", key, value.dump());
    return words;
  }
};

double median_over_seeds(int seeds, auto measure) {
  std::vector<double> values(seeds);
  std::ranges::generate(values, [&, seed = 0]() mutable { return measure(++seed); });
  std::ranges::sort(values);
  return values[seeds / 2];
}

double milliseconds(const Model& model, const Json& params, int seed, Tick ticks, int threads = 1) {
  Simulation sim(seed);
  sim.use_threads(threads);
  model.set_up.configure({params, ""}).apply(sim);
  return 1e3 * seconds_for([&] { sim.run(ticks); });
}

void add_case(const Case& run, std::vector<Workload>& all) {
  const auto over_seeds = [](int seeds, const auto& measure) {
    return [=] { return median_over_seeds(seeds, measure); };
  };
  const std::string yardstick = run.name + "/by hand";
  all.push_back(
      {yardstick, "ms", over_seeds(21, [=](int seed) { return run.by_hand(seed).milliseconds; })});
  all.push_back({run.name + "/api", "ms",
                 over_seeds(21,
                            [=](int seed) {
                              return milliseconds(run.model, run.params, seed, run.model.ticks);
                            }),
                 yardstick, at_most, run.target});
  const auto on_the_command_line = [=](int seed) {
    const support::Scratch scratch;
    support::Process process =
        start(fmt::format("run {} --seed {} --json --no-watch --fingerprint-every 0",
                          run.arguments(), seed),
              scratch);
    return 1e3 * result_of(process)["step_seconds"].get<double>();
  };
  all.push_back({run.name + "/cli", "ms", over_seeds(9, on_the_command_line), yardstick, at_most,
                 run.target});
}

// Agents counted at the start of each tick.
std::function<double()> step_time(const Model& model, const Json& params, Tick ticks) {
  return [=] {
    Simulation sim(1);
    model.set_up.configure({params, ""}).apply(sim);
    double steps = 0;
    double seconds = 0;
    while (sim.now() < ticks) {
      for (const Role role : sim.world().organisation.named_roles())
        steps += static_cast<double>(role.size());
      seconds += seconds_for([&] { sim.step(); });
    }
    return 1e9 * seconds / steps;
  };
}

struct Grazer {
  double crowd = 0;
  static constexpr auto fields = lockstep::fields(field("crowd", &Grazer::crowd));

  [[nodiscard]] Grazer next(ParallelSelf& self, const Plane& field) const {
    Grazer next;
    field.for_each_neighbour<Grazer>(
        self, 4, [&](const Grazer& other) { next.crowd += 1 + (other.crowd / 100); });
    field.move_by(self, {self.random.uniform(-1, 1), self.random.uniform(-1, 1)});
    return next;
  }
};

void set_up_grazers(Simulation& sim) {
  auto& field = sim.add<Plane>("field", {300, 300, true});
  const Role grazers = sim.role("field", "grazer");
  for (int i = 0; i < 50'000; ++i)
    field.place(sim.launch(Grazer{}, grazers), field.random_point(sim.random()));
  sim.activate_parallel<&Grazer::next>(grazers, field);
}

void add_parallel(const std::string& name, const Model& model, const Json& params, Tick ticks,
                  Workload::Goal goal, std::vector<Workload>& all) {
  const auto on = [=](int threads) {
    return [=] {
      return 1e3 * static_cast<double>(ticks) / milliseconds(model, params, 1, ticks, threads);
    };
  };
  all.push_back({name + " on 1 thread", "ticks/s", on(1)});
  all.push_back({name + " on 2 threads", "ticks/s", on(2), name + " on 1 thread", goal, 1.7});
}

}  // namespace

std::vector<Workload> space_workloads() {
  using models::flocking, models::schelling, models::wolf_sheep;
  const Json small = Json::object();
  const auto town = [](int times) {
    return Json{
        {"size", 100 * times}, {"agents", 8000 * times * times}, {"radius", 2}, {"min_same", 8}};
  };
  const auto sky = [](int times) {
    return Json{{"size", 150 * times}, {"birds", 400 * times * times}, {"vision", 15}};
  };
  const auto meadow = [](int times) {
    return Json{{"size", 100 * times},
                {"sheep", 1000 * times * times},
                {"wolves", 500 * times * times},
                {"regrowth", 10},
                {"sheep_birth", 0.4},
                {"wolf_birth", 0.2}};
  };
  std::vector<Workload> all;
  add_case({"schelling/small", schelling(), small,
            [](int seed) { return by_hand::schelling(seed, 40, 1000, 1, 3); }, 3.3},
           all);
  add_case({"schelling/large", schelling(), town(1),
            [](int seed) { return by_hand::schelling(seed, 100, 8000, 2, 8); }, 8.2},
           all);
  add_case({"flocking/small", flocking(), small,
            [](int seed) { return by_hand::flocking(seed, 100, 200, 5); }, 1.9},
           all);
  add_case({"flocking/large", flocking(), sky(1),
            [](int seed) { return by_hand::flocking(seed, 150, 400, 15); }, 1.85},
           all);
  add_case({"wolf_sheep/small", wolf_sheep(), small,
            [](int seed) { return by_hand::wolf_sheep(seed, 25, 60, 40, 20, 0.2, 0.1); }, 2.0},
           all);
  add_case({"wolf_sheep/large", wolf_sheep(), meadow(1),
            [](int seed) { return by_hand::wolf_sheep(seed, 100, 1000, 500, 10, 0.4, 0.2); }, 2.1},
           all);
  for (const int times : {1, 3, 10}) {
    const auto name = [=](const char* model) {
      return fmt::format("scale/{} x {}", model, times * times);
    };
    all.push_back({name("schelling"), "ns/agent-step", step_time(schelling(), town(times), 10)});
    all.push_back({name("flocking"), "ns/agent-step", step_time(flocking(), sky(times), 50)});
    all.push_back(
        {name("wolf_sheep"), "ns/agent-step", step_time(wolf_sheep(), meadow(times), 50)});
  }
  for (const char* ticks : {"300", "10000"}) {
    all.push_back(
        {fmt::format("churn/memory after {} ticks", ticks), "MiB",
         peak_memory(fmt::format("wolf_sheep --seed 1 -p size=100 -p sheep=1000 -p wolves=0 -p "
                                 "regrowth=10 --no-watch --fingerprint-every 0 --ticks {}",
                                 ticks))});
  }
  add_parallel("parallel/bees", models::bees(), {{"bees", 100'000}}, 500, at_least, all);
  add_parallel("parallel/neighbours", {.name = "grazers", .set_up = set_up_grazers}, small, 20,
               none, all);
  return all;
}
