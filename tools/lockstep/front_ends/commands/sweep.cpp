// `sweep`: runs each arm of a plan with each replicate's seed, on one machine or many.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/experiments/plans/points.hpp>
#include <lockstep/experiments/plans/ranges.hpp>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/experiments/sweeps/remote.hpp>
#include <lockstep/experiments/sweeps/sweep.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <lockstep/front_ends/commands/sweep_output.hpp>

namespace lockstep::detail {
namespace {

// An option overrides the file. So `-p` takes a parameter, and its members, out of what the file
// varies.
void pin(const std::string& name, Json& document) {
  const auto take_out_of = [&](Json& values) {
    for (auto entry = values.begin(); values.is_object() && entry != values.end();) {
      const bool is_pinned = entry.key() == name || entry.key().starts_with(name + '.');
      entry = is_pinned ? values.erase(entry) : std::next(entry);
    }
  };
  if (document.contains("sweep")) take_out_of(document["sweep"]);
  if (document.contains("points")) std::ranges::for_each(document["points"], take_out_of);
}

Json document_from(const Arguments& arguments, const Catalog& catalog) {
  const std::string& file = arguments.operands()[0];
  if (file_of(arguments, catalog).empty()) {
    throw InputError(
        fmt::format(R"(a sweep takes a file, such as {{"model": {}, "seed": 1, "replicates": 10}})",
                    json_string(file)));
  }
  const std::string text = read_text_file(file);
  Json document = in_context(file, [&] { return parse_json(text); });
  in_context(file, [&] { read_points(document, files_beside(file), catalog); });
  Json base = without_sweep(document);
  apply_options(base, arguments, catalog);
  const Json given = params_from_text(arguments.values("param"), {});
  for (const auto& [name, value] : given.items()) pin(name, document);
  document.update(base);
  if (const auto count = arguments.value("replicates"))
    document["replicates"] = value_from_text(*count, "integer");
  return document;
}

Backlog::Rules rules_from(const Arguments& arguments, const schema::Provenance& provenance) {
  Backlog::Rules rules{.build_id = provenance.build_id,
                       .retry_failed = arguments.has("retry-failed")};
  const std::optional<std::string> shard = arguments.value("shard");
  if (!shard) return rules;
  const std::size_t slash = shard->find('/');
  if (slash == std::string::npos) throw InputError("--shard must be I/N, with I from 1 to N");
  const auto number = [](const std::string& text, std::int64_t most) {
    return Input(value_from_text(text, "integer"), "--shard").integer(1, most);
  };
  const std::int64_t shards = number(shard->substr(slash + 1), most_sweep_runs);
  rules.shard = number(shard->substr(0, slash), shards) - 1;
  rules.shards = shards;
  return rules;
}

int coordinate(const Arguments& arguments, const Catalog& catalog, const schema::Provenance& origin,
               Cluster* cluster, bool& ranks_are_busy) {
  const auto begun = std::chrono::steady_clock::now();
  const std::string& file = arguments.operands()[0];
  const Backlog::Rules share = rules_from(arguments, origin);
  const JobRules rules{origin, file, timeout_of(arguments), arguments.has("stop-on-failure")};
  if (cluster != nullptr && arguments.has("jobs"))
    throw InputError("under MPI each rank does one run at a time, so there is no --jobs");
  const int processes = cluster != nullptr ? 1 : jobs_of(arguments);
  Sweep sweep(document_from(arguments, catalog), catalog,
              {arguments.db(), rules, share, processes});
  const Plan& plan = sweep.plan();
  const Backlog& backlog = sweep.backlog();
  if (plan.repeated_points > 0)
    std::cerr << fmt::format("{} points repeat earlier ones, and are run once.\n",
                             plan.repeated_points);

  if (arguments.has("reuse")) {
    std::cerr << sweep.reuse_runs(catalog, !arguments.has("dry-run"));
  } else if (backlog.by_other_code > 0) {
    std::cerr << fmt::format(
        "{} runs were made by different code, and do not count as done. "
        "--reuse takes them, if reruns give the same.\n",
        backlog.by_other_code);
  }
  if (arguments.has("dry-run")) {
    show_plan(plan, backlog, arguments);
    return exit_ok;
  }
  SweepOutput output(plan, backlog, arguments);
  sweep.start_workers(cluster);
  const Interruption interruption(nullptr);
  schema::Store store(arguments.db());
  sweep.store_plan(store);
  ranks_are_busy = true;
  sweep.run(store, [&](const EndedJob& ended) { output.note(ended); });
  ranks_are_busy = false;
  const int code = output.conclude(seconds_since(begun), store.name());
  const std::set<std::string> changed = sweep.changed_files(store);
  if (changed.empty()) return code;
  std::cerr << fmt::format(
      "{} changed during the sweep, so its runs cannot be pooled. Run it again.\n",
      fmt::join(changed, ", "));
  return std::max(code, exit_failed);
}

int execute_sweep(const Arguments& arguments, const Catalog& catalog) {
  const schema::Provenance origin = provenance(arguments.words());  // Before MPI is loaded.
  const std::unique_ptr<Cluster> cluster = Cluster::join(arguments.has("shard"));
  bool ranks_are_busy = cluster && cluster->rank() > 0;
  try {
    if (ranks_are_busy) {
      const Interruption interruption(nullptr);
      serve(*cluster, catalog, origin);
      return exit_ok;
    }
    const int code = coordinate(arguments, catalog, origin, cluster.get(), ranks_are_busy);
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
          "The file is an experiment with \"sweep\", \"points\" or \"replicates\". Only the runs "
          "that the "
          "database lacks are done.\n"
          "Under mpirun they are spread over the ranks. Exits with 3 if any has failed or crashed.",
      .options = {{"dry-run", nullptr, "Check the plan and show it"},
                  jobs_option,
                  {"shard", "I/N", "Do only every Nth run, starting with the Ith"},
                  {"reuse", nullptr,
                   "Take other builds' runs as done, if reruns of some give the same"},
                  timeout_option,
                  {"stop-on-failure", nullptr, "End at the first run of the plan that fails"},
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

}  // namespace lockstep::detail
