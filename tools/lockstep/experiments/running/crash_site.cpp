#include <fmt/core.h>

#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/running/crash_site.hpp>
#include <lockstep/experiments/running/trial.hpp>
#include <lockstep/experiments/stored/stored_experiment.hpp>

namespace lockstep::detail {
namespace {

constexpr double seconds_for_tracing = 10;

void trace_actors(Simulation& sim) {
  sim.trace_actors([&sim](Address agent) {
    auto& actor = ModelPosition::current->actor = {};
    if (agent <= outside || !sim.alive(agent)) return;
    fmt::format_to_n(actor.data(), actor.size() - 1, "agent {} ({})", agent.id,
                     sim.world().population.chunk(sim.world().population.find(agent)).type.name);
  });
}

std::string run_into_crash(const Experiment& experiment, Tick tick) {
  Child::keep_quiet();
  Child::allow_seconds(seconds_for_tracing);
  Trial trial(experiment);
  if (tick == ModelPosition::set_up) trace_actors(trial.sim);
  trial.set_up_silently();
  if (tick > 0) trial.run_to(tick);
  trace_actors(trial.sim);
  trial.run_to(tick + 1);
  return "";
}

}  // namespace

std::string place_of_death(Tick tick) {
  if (tick == ModelPosition::no_model) return "";
  return tick == ModelPosition::set_up ? "set-up: " : fmt::format("tick {}: ", tick);
}

std::string find_crash_site(const Experiment& experiment, Tick tick, double seconds_to_crash) {
  if (tick == ModelPosition::no_model || seconds_to_crash > 3 * seconds_for_tracing)
    return place_of_death(tick);
  const Child::End end = Child([&] { return run_into_crash(experiment, tick); }).wait();
  const std::string actor = end.position.actor.data();
  const bool is_known = !end.timed_out && end.position.tick == tick && !actor.empty();
  return place_of_death(tick) + (is_known ? actor + ": " : "");
}

std::optional<Experiment> experiment_to_trace(const StoredRun& run, const Catalog& catalog) {
  if (run.integer("reproducible") == 0) return std::nullopt;
  Experiment experiment = experiment_to_continue(run, catalog);
  FileCopies copies;
  for (const auto& [path, digest] : run.archive().files(run.id()))
    copies[path] = experiment.files(path);
  experiment.files = preferring(std::move(copies), experiment.files);
  return experiment;
}

std::string timeout_error(double seconds) {
  return fmt::format("it timed out after {} s (--timeout)", seconds);
}

}  // namespace lockstep::detail
