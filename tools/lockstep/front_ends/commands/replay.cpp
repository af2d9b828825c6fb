// `replay`: records a stored run again, with other watchers, and checks it on the way.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/experiments/running/replay.hpp>
#include <lockstep/experiments/stored/stored_experiment.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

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

int execute_replay(const Arguments& arguments, const Catalog& catalog) {
  std::optional<StoredRun> source(std::in_place, arguments.operands()[0], arguments.db());
  Experiment experiment = experiment_of(*source, catalog, changes_from(arguments, catalog));
  RunReplay replay(*source);
  std::cerr << note_on_removed_params(*source, *experiment.model);
  source.reset();
  const Tick last = std::max<Tick>(replay.last_tick, 0);
  const Tick from = option_value<Tick>(arguments, "from", Tick{0}, last).value_or(0);
  replay.confine(experiment, from, option_value<Tick>(arguments, "to", from, last));
  RunController run(std::move(experiment),
                    replay.settings(settings_from(arguments, arguments.db())));
  run.set_up();
  in_foreground(run, arguments, [&] { replay.record(run); });

  const DigestCheck& check = replay.check;
  Report more{
      {"source", replay.id}, {"digests_checked", check.checked}, {"reproduced", !check.divergence}};
  if (check.divergence)
    more["divergence"] = {{"tick", check.divergence->tick}, {"parts", check.divergence->parts}};
  const int code = report(run, arguments, more);
  if (run.result().status == Status::finished && !arguments.has("json")) {
    fmt::print("it matches {} in all {} stored digests up to there\n", replay.name, check.checked);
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

}  // namespace lockstep::detail
