// `resume`: finishes a run that was interrupted or has crashed.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/experiments/running/crash_site.hpp>
#include <lockstep/experiments/stored/digest_check.hpp>
#include <lockstep/experiments/stored/stored_experiment.hpp>
#include <lockstep/front_ends/commands/running.hpp>

namespace lockstep {
namespace {

void require_unfinished(const StoredRun& run) {
  const std::string status = run.text("status");
  if (status == "finished") throw InputError(run.name() + " has finished");
  if (status == "failed" && !run.text("error").starts_with("cannot store") &&
      !is_timeout_error(run.text("error"))) {
    throw InputError(
        fmt::format("{} has failed, and would again: {}", run.name(), run.text("error")));
  }
}

// How the rerun departs from the stored run; empty if it does not.
std::string catch_up(Execution& execution, DigestCheck& check, Tick last, const std::string& name) {
  std::vector<Tick> stops = check.ticks();
  stops.push_back(last);
  std::string how;
  try {
    for (const Tick tick : stops) {
      while (!execution.catch_up(tick)) {
      }
    }
    if (execution.sim().now() >= last) return "";
    how = fmt::format("it halts at tick {}", execution.sim().now());
  } catch (const RunError& error) {
    how = error.what();
  }
  return check.divergence ? check.departure
                          : fmt::format("this program does not reproduce {}: {}", name, how);
}

int execute_resume(const Arguments& arguments, const Catalog& catalog) {
  std::optional<StoredRun> run(std::in_place, arguments.operands()[0], arguments.db());
  require_unfinished(*run);
  Experiment experiment = experiment_to_continue(*run, catalog);
  std::cerr << note_on_removed_params(*run, *experiment.model);
  RunSettings settings = settings_from(arguments, run->file());
  settings.resume_at = run->last_tick();
  const Tick tick = run->last_tick();
  const std::int64_t id = run->id();
  const std::string name = run->name();
  const std::string first_build = run->text("build_id");
  const std::string build = settings.provenance.build_id;
  DigestCheck check(*run);
  run.reset();  // A reader would hold the log back.

  auto store = std::make_unique<schema::RunWriter>(schema::Store(settings.db), id, tick);
  Execution execution(std::move(experiment), std::move(settings));
  check.attach(execution.sim());
  if (const std::string departure = catch_up(execution, check, tick, name); !departure.empty()) {
    std::cerr << departure << '\n';
    return exit_different;
  }
  if (build != first_build) {
    std::cerr << fmt::format(
        "Build {:.8} began {}. This one, {:.8}, gives the same digests so far, and the run now "
        "counts as its own.\n",
        first_build, name, build);
  }
  execution.take_over(std::move(store));
  const RunResult result = record(execution, arguments, [&] {
    return run_until(execution, never) ? Status::finished : Status::interrupted;
  });
  return report(
      execution, result, arguments,
      {{"resumed_at", tick < 0 ? Report() : Report(tick)}, {"other_build", build != first_build}});
}

}  // namespace

Command resume_command() {
  return {
      .name = "resume",
      .operands = {"RUN"},
      .summary = "Finish a run that was interrupted or has crashed",
      .details = fmt::format(
          "It runs the model again, unrecorded, to the last whole tick, and goes on recording from "
          "there.\nExits with 1, and leaves the run as it is, if a digest on the way differs.\n{}",
          run_names_help),
      .options = with_process_options({}),
      .examples = {"last"},
      .execute = execute_resume};
}

}  // namespace lockstep
