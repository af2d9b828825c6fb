// Models of awkward shapes, in a program of their own as a user's would be, at several sizes.
#include <fmt/core.h>

#include "commands.hpp"
#include "embedded.hpp"
#include "shapes/shapes.hpp"
#include "workload.hpp"

namespace {

using lockstep::Tick;

struct Shape {
  const char* model;
  const char* unit;
  const char* yardstick;  // For when it is unwatched.
  double work;            // In units, for an unwatched run. A recorded one does a quarter.
  std::function<double(int)> a_tick = [](int size) { return size; };
  std::array<int, 3> sizes{100, 100'000, 1'000'000};
};

enum class Way : std::uint8_t { unwatched, api, cli };

double millions_a_second(const Shape& shape, int size, Way way) {
  const double work = shape.work / (way == Way::unwatched ? 1 : 4);
  const Tick ticks = std::max<Tick>(std::llround(work / shape.a_tick(size)), 5);
  const double millions = 1e-6 * static_cast<double>(ticks) * shape.a_tick(size);
  const support::Scratch scratch;
  if (way == Way::cli) {
    const auto words = fmt::format("{} -p size={} --ticks {}", shape.model, size, ticks);
    return millions / run(words, scratch, SHAPES_PROGRAM)["seconds"].get<double>();
  }
  const auto models = shapes();
  const lockstep::Model& model = lockstep::detail::find_named(models, shape.model, "model");
  const lockstep::detail::Json params{{"size", size}};
  if (way == Way::api) return millions / seconds_to_record(model, params, ticks, scratch);
  lockstep::Simulation sim(1);
  model.set_up.configure({params, ""}).apply(sim);
  return millions / seconds_for([&] { sim.run(ticks); });
}

void add(const Shape& shape, std::vector<Workload>& all) {
  const auto measure = [&](const char* how, int size, Way way, const char* yardstick) {
    all.push_back({fmt::format("shape/{} {} {}", shape.model, size, how), shape.unit,
                   [=] { return millions_a_second(shape, size, way); }, yardstick});
  };
  for (const int size : shape.sizes) measure("unwatched", size, Way::unwatched, shape.yardstick);
  for (const int size : {shape.sizes[0], shape.sizes[1]}) {
    measure("api", size, Way::api, "record");
    measure("cli", size, Way::cli, "record");
  }
}

// Each event has a tick of its own, so the run is as long as its size.
std::function<double()> agenda(int events) {
  return [=] {
    const auto words = fmt::format("agenda -p size={0} --ticks {0}", events);
    return 1e-6 * events / run(words, {}, SHAPES_PROGRAM)["seconds"].get<double>();
  };
}

}  // namespace

std::vector<Workload> untuned_workloads() {
  const char* const steps = "M steps/s";
  const char* const messages = "M messages/s";
  std::vector<Workload> all{
      {"shape/10 ants, 10 k ticks", "M ticks/s",
       rate(0.01, "ants -p ants=10 --ticks 1e4", "seconds")},
      {.name = "shape/10 ants, 10 M ticks",
       .unit = "M ticks/s",
       .measure = rate(10, "ants -p ants=10 --ticks 1e7", "seconds"),
       .yardstick = "shape/10 ants, 10 k ticks",
       .repetitions = 1},
      {"shape/agenda 1000", "M events/s", agenda(1000)},
      {"shape/agenda 300000", "M events/s", agenda(300'000), "shape/agenda 1000"}};
  for (const Shape& shape : std::vector<Shape>{
           {"wide", "M values/s", "step", 2e7, [](int size) { return 50.0 * size; }},
           {"wordy", steps, "step", 4e6},
           {"mixed", steps, "step", 1e7},
           {"churn", steps, "step", 2e6},
           {"groups", steps, "post", 2e6},
           {"broadcast", messages, "post", 4e6},
           {"delays", messages, "post", 3e6, [](int) { return 100; }, {10, 1000, 10'000}},
           {"rota", steps, "step", 1e7},
           {"network", steps, "step", 1e7},
           {"diffusion", "M patches/s", "step", 1e7}}) {
    add(shape, all);
  }
  return all;
}
