// `resume`: finishes a run that was interrupted or has crashed.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/experiments/running/resume.hpp>
#include <lockstep/experiments/stored/stored_experiment.hpp>
#include <lockstep/front_ends/commands/running.hpp>

namespace lockstep::detail {
namespace {

int execute_resume(const Arguments& arguments, const Catalog& catalog) {
  std::optional<StoredRun> stored(std::in_place, arguments.operands()[0], arguments.db());
  require_resumable(*stored);
  Experiment experiment = experiment_to_continue(*stored, catalog);
  std::cerr << note_on_removed_params(*stored, *experiment.model);
  RunSettings settings = settings_from(arguments, stored->file());
  settings.resume_at = stored->last_tick();
  const Tick tick = stored->last_tick();
  const std::int64_t id = stored->id();
  const std::string name = stored->name();
  const std::string first_build = stored->text("build_id");
  const std::string build = settings.provenance.build_id;
  DigestCheck check(*stored);
  settings.check = &check;
  stored.reset();  // A reader would hold the log back.

  auto store = std::make_unique<schema::RunWriter>(schema::Store(settings.db), id, tick);
  RunController run(std::move(experiment), std::move(settings));
  run.set_up();
  if (const std::string departure = catch_up_with(run, check, tick, name); !departure.empty()) {
    std::cerr << departure << '\n';
    return exit_different;
  }
  if (build != first_build) {
    std::cerr << fmt::format(
        "Build {:.8} began {}. This one, {:.8}, gives the same digests so far, and the run now "
        "counts as its own.\n",
        first_build, name, build);
  }
  in_foreground(run, arguments, [&] {
    run.take_over(std::move(store));
    run.run_to_end();
  });
  return report(
      run, arguments,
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

}  // namespace lockstep::detail
