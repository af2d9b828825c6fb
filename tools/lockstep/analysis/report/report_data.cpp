#include <fmt/core.h>

#include <iostream>
#include <lockstep/analysis/comparison/presentation.hpp>
#include <lockstep/analysis/report/parts.hpp>
#include <lockstep/analysis/report/report_data.hpp>
#include <lockstep/analysis/selection/run_selection.hpp>
#include <lockstep/experiments/processes/provenance.hpp>

namespace lockstep::detail {
namespace {

constexpr std::size_t most_runs = 6;

// A `run` command if one can express the whole experiment, and otherwise a `replay` command.
std::string command_for(const StoredRun& run, const Catalog& catalog, const std::string& program) {
  const Json& experiment = run.experiment();
  std::string replay = shell_line({program, "replay", run.name()});
  if (experiment.contains("set") || experiment.contains("inputs") ||
      !run.archive().files(run.id()).empty())
    return replay;
  std::vector<std::string> words{program, "run", run.text("model"), "--seed",
                                 std::to_string(*run.integer("seed"))};
  if (std::ranges::count(catalog.models, words[2], &Model::name) == 0) words[0] = "PROGRAM";
  if (experiment.contains("ticks") || run.text("status") == "interrupted" ||
      run.text("status") == "crashed") {
    words.insert(words.end(),
                 {"--ticks", std::to_string(run.text("status") == "failed"
                                                ? experiment.value("ticks", never)
                                                : std::max<Tick>(run.last_tick(), 0))});
  }
  const Json params = experiment.value("params", Json::object());
  for (const auto& [name, value] : params.items()) {
    words.insert(
        words.end(),
        {"-p", name + '=' + (value.is_string() ? value.get<std::string>() : value.dump())});
  }
  std::string line = shell_line(words);
  return line.size() > 300 ? replay : line;
}

Report facts_of(const StoredRun& run, const Catalog& catalog, const std::string& program) {
  Report facts{{"name", run.name()},         {"label", run.text("label")},
               {"model", run.text("model")}, {"status", run.text("status")},
               {"ticks", run.last_tick()},   {"facts", Report::array()},
               {"params", Report::array()}};
  if (run.integer("reproducible") == 1) facts["command"] = command_for(run, catalog, program);
  for (const auto& [column, value] : run.columns()) {
    if (value.index() == 0 || column == "experiment" || column == "fingerprint_parts") continue;
    facts["facts"].push_back(
        Report::array({column, column == "seconds" ? fmt::format("{:.3f}", number_of(value))
                                                   : fmt::format("{:.2000}", to_text(value))}));
  }
  const Json conditions = conditions_of(run.experiment());
  for (const auto& [name, value] : conditions.items()) {
    if (name != "model" && name != "ticks")
      facts["params"].push_back(
          Report::array({name, fmt::format("{:.2000}", to_text(Report(value)))}));
  }
  return facts;
}

// The run that counts for each seed, whether or not it has finished.
std::vector<std::int64_t> counted_runs(const RunGroup& group) {
  std::vector<std::int64_t> runs;
  for (const Arm& arm : group.arms) {
    for (const auto of_seed : arm.by_seed()) {
      if (of_seed.front().id != 0) runs.push_back(of_seed.front().id);
    }
  }
  std::ranges::sort(runs);
  return runs;
}

// Sweeps go into the data at once. The runs to show one by one are returned.
std::deque<StoredRun> choose_runs(const std::vector<std::string>& names, const std::string& db,
                                  const Catalog& catalog, const std::string& program,
                                  Report& data) {
  std::deque<StoredRun> runs;
  for (const std::string& name : names) {
    if (std::optional<StoredRun> run = single_run(name, db)) {
      runs.push_back(*std::move(run));
      continue;
    }
    RunGroup group(name, db, {});
    const bool is_sweep = std::ranges::any_of(group.arms, &Arm::is_swept);
    if (is_sweep) std::erase_if(group.arms, std::not_fn(&Arm::is_swept));
    const auto stored = [&](std::int64_t id) {
      return StoredRun({group.location.file, std::to_string(id)}, group.archive);
    };
    for (const std::string& note : group.notes()) std::cerr << note << '\n';
    const std::vector<std::int64_t> counted = counted_runs(group);
    if (counted.empty()) throw InputError(fmt::format("no run of '{}' has been stored", name));
    if (is_sweep) {
      Report sweep = page::sweep(group);
      sweep.update(
          {{"name", name}, {"first", facts_of(stored(counted.front()), catalog, program)}});
      data["sweeps"].push_back(std::move(sweep));
      continue;
    }
    for (const std::int64_t id : counted | std::views::take(most_runs + 1))
      runs.push_back(stored(id));
  }
  if (runs.size() > most_runs)
    throw InputError(fmt::format("a report shows sweeps, and up to {} other runs", most_runs));
  return runs;
}

}  // namespace

Report report_data(const std::vector<std::string>& names, const std::string& db,
                   const Catalog& catalog, const std::string& program) {
  Report data{{"runs", Report::array()}, {"sweeps", Report::array()}};
  const std::deque<StoredRun> runs = choose_runs(names, db, catalog, program, data);
  std::optional<Address> diverging;
  if (runs.size() == 2) {
    ComparedRuns pair{runs[0], runs[1], compare(runs[0], runs[1])};
    pair.explanation = explain(pair.a, pair.b, pair.comparison, catalog, 10);
    if (!pair.explanation.findings.empty()) diverging = pair.explanation.findings.front().agent();
    data["comparison"] = {
        {"text", to_text(pair)},
        {"tick", pair.comparison.divergence ? Report(pair.comparison.divergence->tick) : Report()},
        {"agent", diverging ? Report(diverging->id) : Report()}};
  }
  for (const StoredRun& run : runs) {
    Report& entry = data["runs"].emplace_back(facts_of(run, catalog, program));
    entry["metrics"] = page::metrics(run);
    entry["playback"] = page::playback(run, runs.size(), diverging);
    entry["sequence"] = page::sequence(run);
    entry["traffic"] = page::traffic(run);
    entry["timeline"] = page::timeline(run);
  }
  data["distributions"] = page::distributions(runs);
  return data;
}

}  // namespace lockstep::detail
