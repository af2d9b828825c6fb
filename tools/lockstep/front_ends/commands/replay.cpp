// `replay`: records a stored run again, with other watchers, and checks it on the way.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/experiments/running/crash_site.hpp>
#include <lockstep/experiments/stored/digest_check.hpp>
#include <lockstep/experiments/stored/stored_experiment.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

// What the replay must reproduce. It is copied, so that the file is not held open for reading.
struct Original {
  explicit Original(const StoredRun& run)
      : name(run.name()),
        id(run.id()),
        uuid(run.text("uuid")),
        last_tick(run.last_tick()),
        finished(run.text("status") == "finished"),
        // What a watcher or the storage did wrong is not the model's to repeat.
        failed(run.text("status") == "failed" && !is_timeout_error(run.text("error")) &&
               run.text("error").starts_with("model ") &&
               run.text("error").find(": watcher ") == std::string::npos &&
               run.text("error").find(", tick ") != std::string::npos) {}

  std::string name;
  std::int64_t id;
  std::string uuid;
  Tick last_tick;
  bool finished;
  bool failed;
};

Json changes_from(const Arguments& arguments, const Catalog& catalog) {
  Json changes = watching_overrides(arguments, catalog);
  changes["label"] = arguments.value("label").value_or("");
  if (const auto file = arguments.value("watchers")) {
    if (changes.contains("watchers"))
      throw InputError("--watchers does not go with --watch or --no-watch");
    const std::string text = read_text_file(*file);
    changes["watchers"] = in_context(*file, [&] {
      Json watchers = parse_json(text);
      if (!watchers.is_array()) throw InputError("it must hold a list of watchers");
      return watchers;
    });
  }
  return changes;
}

// Narrows the run to the window, and to what the original did.
void confine(Experiment& experiment, const Original& original, const Arguments& arguments) {
  const Tick last = std::max<Tick>(original.last_tick, 0);
  const Tick from = option_value<Tick>(arguments, "from", Tick{0}, last).value_or(0);
  const std::optional<Tick> to = option_value<Tick>(arguments, "to", from, last);
  if (to || !original.finished)
    experiment.ticks = std::min(experiment.ticks, to.value_or(last + (original.failed ? 1 : 0)));
  std::erase_if(experiment.interventions,
                [&](const Intervention& change) { return change.tick > experiment.ticks; });
  for (WatcherPlan& watcher : experiment.watchers)
    watcher.schedule.from = std::max(watcher.schedule.from, from);
  std::erase_if(experiment.watchers, [](const WatcherPlan& watcher) {
    return watcher.schedule.from > watcher.schedule.to;
  });
}

int execute_replay(const Arguments& arguments, const Catalog& catalog) {
  std::optional<StoredRun> source(std::in_place, arguments.operands()[0], arguments.db());
  const Original original(*source);
  Experiment experiment = experiment_of(*source, catalog, changes_from(arguments, catalog));
  DigestCheck check(*source);
  std::cerr << note_on_removed_params(*source, *experiment.model);
  source.reset();
  confine(experiment, original, arguments);
  const Tick limit = experiment.ticks;
  RunSettings settings = settings_from(arguments, arguments.db());
  settings.replay_of = original.uuid;
  Execution execution(std::move(experiment), std::move(settings));
  check.attach(execution.sim());

  const Tick end = std::min(limit, original.last_tick);
  RunResult result = record(execution, arguments, [&] {
    // The clock is made to stop at each digest, as the original's did.
    for (const Tick tick : check.ticks()) {
      if (tick <= end && !run_until(execution, tick)) return Status::interrupted;
    }
    if (!run_until(execution, end)) return Status::interrupted;
    if (execution.sim().now() < end)
      check.depart(execution.sim().now() + 1, "the model has halted");
    if (!run_until(execution, end + 1)) return Status::interrupted;
    if (execution.sim().now() > end)
      check.depart(end + 1, original.failed ? "the model does not fail" : "the model goes on");
    return Status::finished;
  });
  if (result.status == Status::failed && !check.divergence && execution.sim().failed() &&
      execution.sim().now() < end && result.error.find(": watcher ") == std::string::npos &&
      !result.error.starts_with("cannot store")) {
    check.divergence = {Divergence::Reason::ending, execution.sim().now() + 1};
  }

  Report more{{"source", original.id},
              {"digests_checked", check.checked},
              {"reproduced", !check.divergence}};
  if (check.divergence)
    more["divergence"] = {{"tick", check.divergence->tick}, {"parts", check.divergence->parts}};
  const int code = report(execution, result, arguments, more);
  if (result.status == Status::finished && !arguments.has("json")) {
    fmt::print("it matches {} in all {} stored digests up to there\n", original.name,
               check.checked);
  }
  return check.divergence ? exit_different : code;
}

}  // namespace

Command replay_command() {
  return {
      .name = "replay",
      .operands = {"RUN"},
      .summary = "Record a run again with other watchers, checked against its digests",
      .details = std::string("Exits with 1 if this program no longer reproduces the run.\n") +
                 run_names_help,
      .options = with_run_options(
          {{"watchers", "FILE.json", "A list of watchers, as in an experiment file"},
           {"from", "TICK", "Watch from this tick on"},
           {"to", "TICK", "Stop at this tick"}}),
      .examples = {"last --watch messages --from 300 --to 320", "old.db:3 --watchers closer.json"},
      .execute = execute_replay};
}

}  // namespace lockstep
