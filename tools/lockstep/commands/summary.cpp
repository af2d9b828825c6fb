// `summary`: a row for each arm of a sweep.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/commands/commands.hpp>
#include <lockstep/statistics/arms.hpp>
#include <lockstep/statistics/inference.hpp>
#include <set>

namespace lockstep {
namespace {

schema::Value cell_of(const Json& value) {
  if (value.is_null()) return {};
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  return value.is_number() ? schema::Value(value.get<double>()) : value.dump();
}

// A table is for reading, and the other formats keep every digit.
double rounded(double value) {
  return std::isfinite(value) ? std::stod(fmt::format("{:.6g}", value)) : value;
}

int execute_summary(const Arguments& arguments, const Catalog& /*catalog*/) {
  const Format format = format_of(arguments);
  GroupName name(arguments.operands().empty() ? "" : arguments.operands()[0], arguments.db());
  const std::vector<std::string> patterns = arguments.values("metric");
  std::vector<std::string> known;
  std::vector<Arm> arms = arms_of(name, [&](const std::string& metric) {
    known.push_back(metric);
    return patterns.empty() ? !is_minor(metric) : fits(metric, patterns);
  });
  std::set<std::string> metrics;
  for (const Arm& arm : arms) {
    for (const auto& [metric, values] : arm.metrics) metrics.insert(metric);
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(metrics,
                             [&](const std::string& metric) { return fits(metric, {pattern}); })) {
      throw InputError(unknown_name("metric", pattern, known));
    }
  }

  const std::vector<std::string> conditions = varying_conditions(arms);
  ListedRows table;
  table.names = conditions;
  table.names.emplace_back("runs");
  for (const std::string& metric : metrics)
    table.names.insert(table.names.end(), {metric, metric + " low", metric + " high"});
  std::map<double, double> widths;  // Of an interval, in standard errors, by degrees of freedom.
  std::set<std::string> partial;
  for (Arm& arm : arms) {
    std::vector<schema::Value>& row = table.rows.emplace_back();
    for (const std::string& condition : conditions)
      row.push_back(cell_of(arm.conditions.value(condition, Json())));
    row.emplace_back(std::ssize(arm.runs));
    for (const std::string& metric : metrics) {
      const Estimate mean = Estimate::of_mean(arm.metrics[metric]);
      if (mean.degrees_of_freedom + 1 < static_cast<double>(arm.runs.size()) &&
          !std::isnan(mean.value))
        partial.insert(metric);
      const auto [width, is_new] = widths.try_emplace(mean.degrees_of_freedom);
      if (is_new) width->second = Estimate{0, 1, mean.degrees_of_freedom}.half_width(0.05);
      for (const double value : {mean.value, mean.value - (width->second * mean.standard_error),
                                 mean.value + (width->second * mean.standard_error)}) {
        row.emplace_back(format == Format::table ? rounded(value) : value);
      }
    }
  }
  print_rows(table, format, arguments.has("raw"), std::cout);
  if (!partial.empty()) {
    std::cerr << fmt::format(
        "Some runs have no value for {}. The means are of the others; sweep_summary.n counts "
        "them.\n",
        fmt::join(partial, ", "));
  }
  return exit_ok;
}

}  // namespace

Command summary_command() {
  return {.name = "summary",
          .operands = {"[GROUP]"},
          .summary = "Give each arm of a sweep the means and 95% intervals of its final metrics",
          .details =
              "A group is a label, parameter values, or both; by default all sweeps in the file.\n"
              "The view sweep_summary has the same figures.",
          .options = {metric_option, format_option, raw_option, db_option, json_option},
          .examples = {"--metric sheep.count", "baseline,size=40 --metric '*.mean' --format csv"},
          .execute = execute_summary};
}

}  // namespace lockstep
