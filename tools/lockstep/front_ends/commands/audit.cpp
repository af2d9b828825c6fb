// `audit`: looks for what makes a model irreproducible.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/analysis/checks/auditor.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

void print_as_json(const std::vector<FactorResult>& results, const FactorResult* culprit,
                   std::int64_t seed) {
  Report all{{"reproducible", culprit == nullptr}, {"seed", seed}};
  if (culprit != nullptr)
    all.update({{"factor", name_of(culprit->factor)}, {"tick", culprit->departure->tick}});
  for (const auto& [factor, tested, departure] : results) {
    Report entry{{"factor", name_of(factor)},
                 {"result", !tested     ? "not tested"
                            : departure ? "different"
                                        : "same"}};
    if (departure)
      entry.update(
          {{"tick", departure->tick}, {"parts", departure->parts}, {"how", departure->how}});
    all["factors"].push_back(entry);
  }
  print_json(all);
}

void print(const std::vector<FactorResult>& results, const FactorResult* culprit,
           std::int64_t seed) {
  Lines lines;
  lines.reserve(results.size());
  for (const auto& [factor, tested, departure] : results) {
    lines.push_back({std::string(name_of(factor)), std::string(meaning_of(factor)),
                     !tested      ? "not tested"
                     : !departure ? "same"
                                  : fmt::format("DIFFERENT from tick {}, {}", departure->tick,
                                                departure->how)});
  }
  if (culprit == nullptr) {
    std::cout << fmt::format("reproducible: with seed {}, no factor changes any tick\n{}", seed,
                             aligned(lines, "  "));
    return;
  }
  std::cout << fmt::format(
      "not reproducible: with seed {}, the factor '{}' changes the run from tick {}\n{}Look for "
      "{}.\n",
      seed, name_of(culprit->factor), culprit->departure->tick, aligned(lines, "  "),
      suspects_of(culprit->factor));
  if (culprit->factor == Factor::heap)
    std::cout << "The later factors move the heap too, so mend this first.\n";
}

int execute_audit(const Arguments& arguments, const Catalog& catalog) {
  Experiment experiment = experiment_from(arguments, catalog);
  const std::int64_t seed = experiment.seed.value_or(1);
  experiment.seed = seed;
  if (run_if_audit_trial(experiment)) return exit_ok;
  const std::vector<FactorResult> results =
      audit_factors(experiment, arguments.words(), jobs_of(arguments));
  const auto first = std::ranges::find_if(
      results, [](const FactorResult& result) { return result.departure.has_value(); });
  const FactorResult* culprit = first == results.end() ? nullptr : &*first;
  (arguments.has("json") ? print_as_json : print)(results, culprit, seed);
  return culprit == nullptr ? exit_ok : exit_different;
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .operands = {"MODEL|FILE.json"},
          .summary = "Look for sources of non-determinism in a model",
          .details =
              "Runs the model in fresh processes, varies one thing at a time, and compares every "
              "tick.\n"
              "Exits with 1 if a factor changes the run.",
          .options = {{"seed", "N", "The seed (default: the file's, or 1)"},
                      ticks_option,
                      param_option,
                      watch_option,
                      jobs_option,
                      json_option},
          .examples = {"wolf_sheep", "experiment.json --ticks 50"},
          .execute = execute_audit};
}

}  // namespace lockstep::detail
