// `run`: records one experiment.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/front_ends/commands/running.hpp>
#include <lockstep/front_ends/prompt/inspection.hpp>
#include <lockstep/front_ends/prompt/prompt.hpp>
#include <nlohmann/json.hpp>
#include <random>

namespace lockstep::detail {
namespace {

std::int64_t draw_seed() {
  // Below 2^53, so that it survives tools that hold all numbers as doubles.
  std::random_device source;
  return std::uniform_int_distribution<std::int64_t>(0, (std::int64_t{1} << 53) - 1)(source);
}

int execute_run(const Arguments& arguments, const Catalog& catalog) {
  Experiment experiment = experiment_from(arguments, catalog);
  if (!experiment.seed) experiment.seed = draw_seed();
  RunSettings settings = settings_from(arguments, arguments.db());
  settings.experiment_file = file_of(arguments, catalog);
  RunController run(std::move(experiment), std::move(settings));
  in_context(file_of(arguments, catalog), [&] { run.set_up(); });
  in_foreground(run, arguments, [&] {
    run.open();
    arguments.has("interactive") ? run_prompt(run, console(arguments)) : run.run_to_end();
  });
  const RunResult& result = run.result();
  const Simulation& sim = run.sim();
  if (result.status == Status::finished) {
    for (const std::string& remark : sim.remarks()) std::cerr << printable(remark) << '\n';
  }
  if (result.status == Status::finished && sim.halted()) {
    // Nothing can wake the waiting procedures any more, which is often a mistake in the model.
    if (!sim.stopped()) std::cerr << list_procedures(sim, 10);
    if (sim.next_intervention() != never) {
      std::cerr << fmt::format("The model halted before the intervention at tick {}.\n",
                               sim.next_intervention());
    }
  }
  return report(run, arguments, Report::object());
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = {"MODEL|FILE.json"},
      .summary = "Run an experiment, and record it in the database",
      .details =
          "Options override the file. Ctrl-C ends the run at the next whole tick, and keeps it.\n"
          "The `models` and `watchers` commands list the parameters and the watchers.",
      .options = with_run_options(
          {{"seed", "N", "The seed (default: drawn at random, and stored)"},
           ticks_option,
           param_option,
           {"one", nullptr, "Take a sweep file, and do the one run that --seed and -p say"},
           {"interactive", nullptr,
            "Start paused, at a prompt that can step, inspect and send requests"},
           {"clock", "CLOCK", "simulation (default), or realtime, which is not reproducible"},
           {"tick-length", "SECONDS", "Under the realtime clock (default: 0.01)"},
           {"pace", "SECONDS", "Let each tick last at least this long"}}),
      .examples = {"ants --seed 42 --ticks 500 -p ants=1000",
                   "ants --watch samples:fields=x,y,every=10 --watch console",
                   "experiment.json --label baseline"},
      .execute = execute_run};
}

}  // namespace lockstep::detail
