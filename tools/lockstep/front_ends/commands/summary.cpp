// `summary`: a row for each arm of a sweep, or for each of its metrics at each tick.

#include <iostream>
#include <lockstep/analysis/statistics/summary_table.hpp>
#include <lockstep/front_ends/commands/commands.hpp>

namespace lockstep::detail {
namespace {

int execute_summary(const Arguments& arguments, const Catalog& /*catalog*/) {
  const Format format = format_of(arguments);
  const std::optional<Tick> tick = option_value<Tick>(arguments, "tick", Tick{0}, never);
  if (tick) refuse_options(arguments, {"over-time"}, "does not go with --tick");
  const RunGroup group(arguments.operands().empty() ? "" : arguments.operands()[0], arguments.db(),
                       {.sweeps_only = true, .all_builds = arguments.has("all-builds")});
  GroupSummary summary = summarise_group(
      group,
      {arguments.values("metric"), tick, arguments.has("over-time"), format == Format::table});
  print_rows(summary.rows, format, arguments.has("raw"), std::cout);
  std::cerr << summary.notes;
  return exit_ok;
}

}  // namespace

Command summary_command() {
  return {.name = "summary",
          .operands = {"[GROUP]"},
          .summary = "Give each arm of a sweep the means and 95% intervals of its metrics",
          .details =
              "A group is a label, parameter values, or both; by default all sweeps in the file.\n"
              "The newest build counts. The view sweep_summary has the same final values.",
          .options = {metric_option,
                      {"tick", "N", "The metrics at this tick, not their final values"},
                      {"over-time", nullptr, "A row for each arm, metric and tick"},
                      {"all-builds", nullptr, "A row for each build, not for the newest alone"},
                      format_option,
                      raw_option,
                      db_option,
                      json_option},
          .examples = {"--metric sheep.count", "baseline,build=previous --tick 50",
                       "--over-time --metric '*.mean' --format csv"},
          .execute = execute_summary};
}

}  // namespace lockstep::detail
