// `replay`: records a stored run again, with other watchers, and checks it on the way.
#include <fmt/format.h>

#include <lockstep/commands/running.hpp>
#include <lockstep/comparison/comparison.hpp>
#include <lockstep/experiment/stored_experiment.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

// What the replay must reproduce. It is copied, so that the file is not held open for reading.
struct Original {
  explicit Original(const StoredRun& run)
      : name(run.name()),
        file(run.file()),
        id(run.id()),
        uuid(run.text("uuid")),
        last_tick(run.last_tick()),
        finished(run.text("status") == "finished"),
        // What a watcher or the storage did wrong is not the model's to repeat.
        failed(run.text("error").starts_with("model ") &&
               run.text("error").find(": watcher ") == std::string::npos &&
               run.text("error").find(", tick ") != std::string::npos) {
    for (schema::Rows rows = run.archive().digests(id); rows.next();) {
      digests.emplace_back(rows.integer(0), std::stoull(std::string(rows.text(1)), nullptr, 16));
    }
  }

  std::string name;
  std::string file;
  std::int64_t id;
  std::string uuid;
  Tick last_tick;
  bool finished;
  bool failed;
  std::vector<std::pair<Tick, std::uint64_t>> digests;
};

struct Verdict {
  std::size_t checked = 0;
  std::optional<Divergence> divergence;
};

// Fails the tick at which a digest differs, so that no row of it is kept.
struct Checker final : Watcher, TickListener {
  Checker(const Original& original, Verdict& verdict) : original(original), verdict(verdict) {}

  void on_tick_done() override {
    if (verdict.checked == original.digests.size()) return;
    const auto [tick, hash] = original.digests[verdict.checked];
    if (tick != sim().now()) return;
    const Digest digest = sim().digest();
    if (digest.hash == hash) {
      ++verdict.checked;
      return;
    }
    const auto parts = differing_keys(
        schema::Archive(original.file).digest_parts(original.id, tick), parts_as_json(digest));
    depart(tick, fmt::format("it differs in {}", fmt::join(parts, ", ")), parts);
  }

  [[noreturn]] void depart(Tick tick, const std::string& how,
                           const std::vector<std::string>& parts = {}) const {
    const Tick last_same = verdict.checked == 0 ? -1 : original.digests[verdict.checked - 1].first;
    verdict.divergence = {parts.empty() ? Divergence::Reason::length : Divergence::Reason::digest,
                          tick, last_same, parts};
    throw std::runtime_error(fmt::format("this program does not reproduce {} {} tick {}: {}",
                                         original.name, verdict.divergence->exact() ? "at" : "by",
                                         tick, how));
  }

  const Original& original;
  Verdict& verdict;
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
  source.reset();
  confine(experiment, original, arguments);
  const Tick limit = experiment.ticks;
  RunSettings settings = settings_from(arguments);
  settings.replay_of = original.uuid;
  Execution execution(std::move(experiment), std::move(settings));
  Verdict verdict;
  const Checker& checker = execution.sim().watch(Checker(original, verdict));

  const Tick end = std::min(limit, original.last_tick);
  RunResult result = record(execution, arguments, [&] {
    // The clock is made to stop at each digest, as the original's did.
    for (const auto& [tick, hash] : original.digests) {
      if (tick <= end && !run_until(execution, tick)) return Status::interrupted;
    }
    if (!run_until(execution, end)) return Status::interrupted;
    if (execution.sim().now() < end)
      checker.depart(execution.sim().now() + 1, "the model has halted");
    if (!run_until(execution, end + 1)) return Status::interrupted;
    if (execution.sim().now() > end)
      checker.depart(end + 1, original.failed ? "the model does not fail" : "the model goes on");
    return Status::finished;
  });
  if (result.status == Status::failed && !verdict.divergence && execution.sim().failed() &&
      execution.sim().now() < end && result.error.find(": watcher ") == std::string::npos &&
      !result.error.starts_with("cannot store")) {
    verdict.divergence = {Divergence::Reason::ending, execution.sim().now() + 1};
  }

  Report more{{"source", original.id},
              {"digests_checked", verdict.checked},
              {"reproduced", !verdict.divergence}};
  if (verdict.divergence)
    more["divergence"] = {{"tick", verdict.divergence->tick}, {"parts", verdict.divergence->parts}};
  const int code = report(execution, result, arguments, more);
  if (result.status == Status::finished && !arguments.has("json")) {
    fmt::print("it matches {} in all {} stored digests up to there\n", original.name,
               verdict.checked);
  }
  return verdict.divergence ? exit_different : code;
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
