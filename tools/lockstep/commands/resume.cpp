// `resume`: finishes a run that was interrupted or has crashed.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/commands/running.hpp>
#include <lockstep/comparison/comparison.hpp>
#include <lockstep/experiment/stored_experiment.hpp>

namespace lockstep {
namespace {

void require_unfinished(const StoredRun& run) {
  const std::string status = run.text("status");
  if (status == "finished") throw InputError(run.name() + " has finished");
  if (status == "failed" && !run.text("error").starts_with("cannot store")) {
    throw InputError(
        fmt::format("{} has failed, and would again: {}", run.name(), run.text("error")));
  }
}

// How the rerun departs from the stored run; empty if it does not.
std::string catch_up(Execution& execution, Tick tick, const std::string& stored_parts) {
  try {
    while (!execution.catch_up()) {
    }
  } catch (const RunError& error) {
    return error.what();
  }
  if (tick < 0) return "";
  if (execution.sim().now() != tick)
    return fmt::format("it halts at tick {}", execution.sim().now());
  const auto parts = differing_keys(stored_parts, parts_as_json(execution.sim().digest()));
  return parts.empty() ? ""
                       : fmt::format("by tick {} it differs in {}", tick, fmt::join(parts, ", "));
}

int execute_resume(const Arguments& arguments, const Catalog& catalog) {
  std::optional<StoredRun> run(std::in_place, arguments.operands()[0], arguments.db());
  require_unfinished(*run);
  Experiment experiment = experiment_of(*run, catalog, Json::object());
  // The run may read more files than it had come to.
  experiment.files = [stored = experiment.files,
                      known = run->archive().files(run->id())](const std::string& path) {
    return std::ranges::count(known, path, &schema::NamedValues::value_type::first) > 0
               ? stored(path)
               : InputFiles().source(path);
  };
  RunSettings settings = settings_from(arguments);
  settings.db = run->file();
  settings.resume_at = run->last_tick();
  const Tick tick = run->last_tick();
  const std::int64_t id = run->id();
  const std::string name = run->name();
  const std::string parts = run->text("fingerprint_parts");
  run.reset();  // A reader would hold the log back.

  auto store = std::make_unique<schema::RunWriter>(schema::Store(settings.db), id, tick);
  Execution execution(std::move(experiment), std::move(settings));
  if (const std::string departure = catch_up(execution, tick, parts); !departure.empty()) {
    std::cerr << fmt::format("this program does not reproduce {}: {}\n", name, departure);
    return exit_different;
  }
  execution.take_over(std::move(store));
  const RunResult result = record(execution, arguments, [&] {
    return run_until(execution, never) ? Status::finished : Status::interrupted;
  });
  return report(execution, result, arguments, {{"resumed_at", tick < 0 ? Report() : Report(tick)}});
}

}  // namespace

Command resume_command() {
  return {
      .name = "resume",
      .operands = {"RUN"},
      .summary = "Finish a run that was interrupted or has crashed",
      .details = fmt::format(
          "It runs the model again, unrecorded, to the last whole tick, and goes on recording from "
          "there.\nExits with 1, and leaves the run as it is, if the digest there differs.\n{}",
          run_names_help),
      .options = with_process_options({}),
      .examples = {"last"},
      .execute = execute_resume};
}

}  // namespace lockstep
