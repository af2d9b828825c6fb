// `compare`: says whether two runs are the same and, if not, where and why.
#include <boost/algorithm/string/split.hpp>
#include <iostream>
#include <lockstep/analysis/comparison/presentation.hpp>
#include <lockstep/front_ends/commands/commands.hpp>

namespace lockstep::detail {
namespace {

Tolerance tolerance_from(const std::string& text) {
  std::vector<std::string> bounds;
  boost::split(bounds, text, [](char letter) { return letter == ','; });
  Tolerance tolerance;
  for (std::string_view bound : bounds) {
    const bool named = bound.starts_with("abs=") || bound.starts_with("rel=");
    if (bounds.size() > 1 && !named)
      throw InputError("--tolerance: write 0.5 with a point, and two bounds as abs=0.5,rel=1e-6");
    const Margin margin = margin_from_text(bound.substr(named ? 4 : 0), "--tolerance");
    (margin.relative || bound.starts_with("rel=") ? tolerance.relative : tolerance.absolute) =
        margin.size;
  }
  return tolerance;
}

int execute_compare(const Arguments& arguments, const Catalog& catalog) {
  if (arguments.has("groups")) {
    refuse_options(arguments, {"tolerance", "patience"}, "is for two runs; groups take --margin");
    return compare_groups(arguments);
  }
  refuse_options(arguments, {"metric", "tick", "margin", "alpha"}, "needs --groups");
  const double patience = option_value<double>(arguments, "patience", 0.0, 1e9).value_or(60);
  const StoredRun a(arguments.operands()[0], arguments.db());
  const StoredRun b(arguments.operands()[1], arguments.db());
  ComparedRuns runs{a, b, compare(a, b)};
  runs.tolerant = arguments.has("tolerance");
  runs.explanation = runs.tolerant ? compare_within(tolerance_from(*arguments.value("tolerance")),
                                                    a, b, runs.comparison)
                                   : explain(a, b, runs.comparison, catalog, patience);
  arguments.has("json") ? print_json(to_json(runs)) : void(std::cout << to_text(runs));
  return runs.comparison.divergence ? exit_different : exit_ok;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .operands = {"A", "B"},
      .summary = "Explain how two runs differ, or test two groups of runs",
      .details =
          std::string(
              "Exits with 0 if they are the same, and 1 if not or if that cannot be told.\n") +
          run_names_help +
          "\nA group is a label, parameter values, or both, as in baseline,ants=10 or "
          "old.db:ants=10,build=previous.\nA CSV file of outside numbers can stand for one.",
      .options =
          {{"tolerance", "BOUND", "Compare recorded values within 1e-9, 0.1% or abs=1e-9,rel=1e-6"},
           {"patience", "SECONDS",
            "How long reruns may take to find what was not recorded (default: 60)"},
           {"groups", nullptr, "A and B are groups, whose metrics are compared statistically"},
           metric_option,
           {"tick", "N", "For groups: the metrics at this tick, not their final values"},
           {"margin", "[METRIC=]BOUND",
            "For groups: pass only if the means are shown to be within 0.5 or 5%; may be repeated",
            true},
           {"alpha", "P", "For groups: the chance of a false alarm (default: 0.05)"},
           db_option,
           json_option},
      .examples = {"1 2", "old.db:3 last --tolerance 1e-9", "--groups ants=10 ants=100",
                   "--groups old.db:base new.db:base --metric result --margin 2%"},
      .execute = execute_compare,
      .can_do_without_reruns = true};
}

}  // namespace lockstep::detail
