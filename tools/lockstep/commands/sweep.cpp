// `sweep`: runs each arm of a plan with each replicate's seed, on one machine or many.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/cli/interruption.hpp>
#include <lockstep/commands/running.hpp>
#include <lockstep/experiment/provenance.hpp>
#include <lockstep/sweeps/dispatch.hpp>
#include <lockstep/sweeps/remote.hpp>

namespace lockstep {
namespace {

Json document_from(const Arguments& arguments, const Catalog& catalog) {
  const std::string& file = arguments.operands()[0];
  if (file_of(arguments, catalog).empty()) {
    throw InputError(
        fmt::format(R"(a sweep takes a file, such as {{"model": {}, "seed": 1, "replicates": 10}})",
                    json_string(file)));
  }
  const std::string text = read_text_file(file);
  Json document = in_context(file, [&] { return parse_json(text); });
  Json base = without_sweep(document);
  apply_options(base, arguments, catalog);
  const Json given = params_from_text(arguments.values("param"), {});
  for (const auto& [name, value] : given.items()) {
    // An option overrides the file, so it pins a parameter that the file sweeps.
    if (document.contains("sweep") && document["sweep"].is_object()) document["sweep"].erase(name);
  }
  document.update(base);
  if (const auto count = arguments.value("replicates"))
    document["replicates"] = value_from_text(*count, "integer");
  return document;
}

Backlog::Rules rules_from(const Arguments& arguments, const schema::Provenance& provenance) {
  Backlog::Rules rules{.build_id = arguments.has("reuse") ? "" : provenance.build_id,
                       .retry_failed = arguments.has("retry-failed")};
  const std::optional<std::string> shard = arguments.value("shard");
  if (!shard) return rules;
  const std::size_t slash = shard->find('/');
  if (slash == std::string::npos) throw InputError("--shard must be I/N, with I from 1 to N");
  const auto number = [](const std::string& text, std::int64_t most) {
    return Input(value_from_text(text, "integer"), "--shard").integer(1, most);
  };
  const std::int64_t shards = number(shard->substr(slash + 1), Plan::most_runs);
  rules.shard = number(shard->substr(0, slash), shards) - 1;
  rules.shards = shards;
  return rules;
}

void show_plan(const Plan& plan, const Backlog& backlog, const Arguments& arguments) {
  std::vector<std::size_t> to_do(plan.arms());
  for (const Job& job : backlog.jobs) ++to_do[job.arm];
  std::vector<std::int64_t> seeds(plan.replicates());
  for (std::size_t replicate = 0; replicate < seeds.size(); ++replicate)
    seeds[replicate] = plan.seed_of(replicate);
  const std::size_t done = backlog.finished + backlog.failed;
  if (arguments.has("json")) {
    Report result{
        {"runs", done + backlog.jobs.size()}, {"to_do", backlog.jobs.size()}, {"seeds", seeds}};
    for (std::size_t arm = 0; arm < to_do.size(); ++arm)
      result["arms"].push_back({{"params", plan.values_of(arm)}, {"to_do", to_do[arm]}});
    return print_json(result);
  }
  Lines lines{{"arm"}};
  for (std::size_t arm = 0; arm < to_do.size(); ++arm) {
    lines.push_back({std::to_string(arm + 1)});
    const Json values = plan.values_of(arm);
    for (const auto& [name, value] : values.items()) {
      if (arm == 0) lines.front().push_back(name);
      lines.back().push_back(fmt::format("{:.40}", to_text(Report(value))));
    }
    lines.back().push_back(std::to_string(to_do[arm]));
  }
  lines.front().emplace_back("to do");
  seeds.resize(std::min<std::size_t>(seeds.size(), 5));
  std::cout << fmt::format(
      "{} arms with {} replicates: {} runs to do, and {} done\nSeeds: {}{}\n{}", plan.arms(),
      plan.replicates(), backlog.jobs.size(), done, fmt::join(seeds, ", "),
      seeds.size() < plan.replicates() ? ", ..." : "", aligned(lines, "  "));
}

int report_sweep(StatusCounts counts, const Backlog& backlog, std::size_t jobs, double seconds,
                 const std::string& db, const Arguments& arguments) {
  std::size_t ran = 0;
  for (const auto& [status, count] : counts) ran += count;
  const std::size_t skipped = backlog.finished + backlog.failed;
  counts["finished"] += backlog.finished;
  counts["failed"] += backlog.failed;
  const std::size_t planned = jobs + skipped;
  const std::size_t left = planned - counts["finished"] - counts["failed"] - counts["crashed"];
  if (arguments.has("json")) {
    print_json({{"db", db},
                {"runs", planned},
                {"ran", ran},
                {"skipped", skipped},
                {"finished", counts["finished"]},
                {"failed", counts["failed"]},
                {"crashed", counts["crashed"]},
                {"left", left},
                {"seconds", seconds}});
  } else {
    std::string text = fmt::format("{} of {} runs finished", counts["finished"], planned);
    for (const auto& [count, how] : {std::pair{counts["failed"], "failed"},
                                     {counts["crashed"], "crashed"},
                                     {left, "left to do"}}) {
      if (count > 0) text += fmt::format(", {} {}", count, how);
    }
    std::cout << fmt::format("{}{} ({:.3f} s, {})\n", text,
                             skipped > 0 ? fmt::format("; {} were done before", skipped) : "",
                             seconds, db);
  }
  if (left > 0 && Interruption::signal() != 0) return exit_signalled + Interruption::signal();
  return counts["finished"] == planned ? exit_ok : exit_failed;
}

int coordinate(const Arguments& arguments, const Catalog& catalog, Cluster* cluster,
               bool& ranks_are_busy) {
  const auto begun = std::chrono::steady_clock::now();
  const std::string& file = arguments.operands()[0];
  const schema::Provenance origin = provenance(arguments.words());
  const Backlog::Rules rules = rules_from(arguments, origin);
  if (cluster != nullptr && arguments.has("jobs"))
    throw InputError("under MPI each rank does one run at a time, so there is no --jobs");
  const int processes = cluster != nullptr ? 1 : jobs_of(arguments);
  const Json document = document_from(arguments, catalog);
  Plan plan = in_context(file, [&] { return Plan(document, catalog); });
  plan.files = files_beside(file);
  const Survey survey = in_context(file, [&] { return Survey(plan, processes); });
  FileCopies files;
  for (const std::string& path : survey.files) files[path] = plan.files(path);
  plan.files = preferring(files, plan.files);

  Backlog backlog(plan, survey, arguments.db(), rules);
  if (backlog.by_other_code > 0) {
    std::cerr << fmt::format(
        "{} runs were made by different code, and do not count as done. --reuse lets them.\n",
        backlog.by_other_code);
  }
  if (arguments.has("dry-run")) {
    show_plan(plan, backlog, arguments);
    return exit_ok;
  }
  std::vector<std::unique_ptr<Hand>> hands(processes);
  for (auto& hand : hands) hand = std::make_unique<LocalHand>(plan, origin);
  for (int rank = 1; cluster != nullptr && rank < cluster->size(); ++rank)
    hands.push_back(enlist(*cluster, rank, document, files));
  const Interruption interruption(nullptr);
  const std::size_t jobs = backlog.jobs.size();
  const schema::Store store(arguments.db());
  store.require_free(survey.series);
  ranks_are_busy = true;
  const StatusCounts counts = dispatch(std::move(backlog.jobs), hands, store);
  ranks_are_busy = false;
  return report_sweep(counts, backlog, jobs, detail::seconds_since(begun), store.name(), arguments);
}

int execute_sweep(const Arguments& arguments, const Catalog& catalog) {
  const std::unique_ptr<Cluster> cluster = Cluster::join();
  bool ranks_are_busy = cluster && cluster->rank() > 0;
  try {
    if (ranks_are_busy) {
      const Interruption interruption(nullptr);
      serve(*cluster, catalog, provenance(arguments.words()));
      return exit_ok;
    }
    const int code = coordinate(arguments, catalog, cluster.get(), ranks_are_busy);
    if (cluster) dismiss(*cluster);
    return code;
  } catch (...) {
    // Leaving MPI in good order would wait for ever for ranks that are waiting for this one.
    if (cluster && ranks_are_busy) {
      std::cerr << fmt::format("rank {}: {}\n", cluster->rank(), current_cause());
      cluster->abort(exit_failed);
    }
    if (cluster) dismiss(*cluster);
    throw;
  }
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .operands = {"FILE.json"},
      .summary = "Run each combination of parameter values with several seeds",
      .details =
          "The file is an experiment with \"sweep\" and \"replicates\". Only the runs that the "
          "database lacks are done.\n"
          "Under mpirun they are spread over the ranks. Exits with 3 if any has failed or crashed.",
      .options = {{"dry-run", nullptr, "Check the plan and show it"},
                  jobs_option,
                  {"shard", "I/N", "Do only every Nth run, starting with the Ith"},
                  {"reuse", nullptr, "Count runs that different code made as done"},
                  {"retry-failed", nullptr, "Do failed runs again"},
                  {"replicates", "N", "Seeds for each arm"},
                  {"seed", "N", "The seed from which the replicates' are derived"},
                  ticks_option,
                  param_option,
                  {"label", "TEXT", "A name for the runs"},
                  watch_option,
                  no_watch_option,
                  db_option,
                  json_option},
      .examples = {"study.json --dry-run", "study.json --shard 3/8 --db shard-3.db"},
      .execute = execute_sweep};
}

}  // namespace lockstep
