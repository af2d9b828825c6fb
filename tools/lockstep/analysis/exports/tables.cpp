#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <lockstep/analysis/exports/tables.hpp>
#include <lockstep/analysis/statistics/metric_values.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/schema/values/text.hpp>
#include <ranges>
#include <set>

namespace lockstep::detail {
namespace {

// The run, the agent and the build come first.
constexpr std::size_t fixed_arguments = 3;

bool is_outside_params(const std::string& condition) {
  constexpr std::array keys{"model", "label", "ticks", "set", "inputs"};
  return condition.starts_with("file ") || condition.starts_with("experiment.") ||
         std::ranges::count(keys, condition) > 0;
}

}  // namespace

RunRows::RunRows(const schema::Archive& archive, const std::vector<std::int64_t>& singles,
                 const std::vector<Arm>& arms, Choice choice)
    : archive_(archive), choice_(std::move(choice)) {
  const auto add_singles = [&] {
    for (const std::int64_t run : singles)
      runs_[run] = {StoredRun({"", std::to_string(run)}, archive).text("build_id")};
  };
  add_singles();
  std::vector<std::string> varying = varying_conditions(arms);
  std::erase_if(varying, [](const std::string& name) { return !is_outside_params(name); });
  for (const Arm& arm : arms) {
    schema::NamedValues conditions;
    for (const std::string& name : varying)
      conditions.emplace_back(name, sql_value_of(condition_of(arm, name).dump()));
    for (const PooledRun& run : arm.runs) {
      if (run.has_finished()) runs_[run.id] = {arm.build, conditions};
    }
  }
  choice_.table = find_table();
  for (const Arm& arm : arms)
    choice_.table == "final_metrics" || choice_.table == "typed_final_metrics"
        ? keep_counted_metrics(arm)
        : keep_one_run_a_seed(arm);
  add_singles();
  for (const std::int64_t run : runs_ | std::views::keys) {
    for (const auto& [name, value] : params_of(run))
      params_.emplace(name, fixed_arguments + params_.size());
  }
  current_ = runs_.begin();
  rows_ = archive_.query(statement(), arguments());
}

// Runs of one seed differ only in their watchers. The run with the most rows in the table is kept.
void RunRows::keep_one_run_a_seed(const Arm& arm) {
  schema::Rows count = archive_.query(
      fmt::format("SELECT count(*) FROM {} WHERE run = ?", schema::identifier(choice_.table)), {0});
  for (const auto of_seed : arm.by_seed()) {
    const auto finished = of_seed.first(std::ranges::count_if(of_seed, &PooledRun::has_finished));
    if (finished.size() < 2) continue;
    const auto fullest = std::ranges::max_element(finished, {}, [&](const PooledRun& run) {
      count.restart({run.id});
      return count.next() ? count.integer(0) : 0;
    });
    for (const PooledRun& run : finished) {
      if (run.id != fullest->id) runs_.erase(run.id);
    }
  }
}

void RunRows::keep_counted_metrics(const Arm& arm) {
  for (const PooledRun& run : arm.runs) {
    if (run.has_finished()) runs_[run.id].metrics.emplace();
  }
  MetricChoice all([](const std::string& /*metric*/) { return true; });
  for (const auto& [metric, taken] : metric_values(archive_, arm, all)) {
    for (const std::int64_t run : taken.runs) runs_[run].metrics->insert(metric);
  }
}

// With each member of a nested parameter as well.
schema::NamedValues RunRows::params_of(std::int64_t run) const {
  schema::NamedValues values = runs_.at(run).conditions;
  if (!choice_.with_params) return values;
  std::ranges::move(archive_.seed_and_params(run), std::back_inserter(values));
  const auto is_object = [](const auto& param) {
    const auto* text = std::get_if<std::string>(&param.second);
    return text != nullptr && text->starts_with('{');
  };
  if (std::ranges::none_of(values, is_object)) return values;
  const Json params = Json::parse(archive_.experiment(run)).value("params", Json::object());
  const Json members = flattened(params);
  for (const auto& [name, value] : members.items()) {
    if (!params.contains(name)) values.emplace_back(name, sql_value_of(value.dump()));
  }
  return values;
}

std::string RunRows::find_table() const {
  if (choice_.table == "samples") {
    std::set<std::string> views;
    std::set<std::string> watched;
    for (const std::int64_t run : runs_ | std::views::keys) {
      for (const std::string& series : archive_.series_names(run)) {
        if (!series.starts_with("samples_") || views.contains(series)) continue;
        (archive_.ticks_of(series, run).next() ? views : watched).insert(series);
      }
    }
    if (views.empty()) views = watched;
    if (views.size() == 1) return *views.begin();
    throw InputError(views.empty()
                         ? "no samples were recorded; `replay` with a samples watcher gets them"
                         : fmt::format("say which samples: {}", fmt::join(views, " or ")));
  }
  std::vector<std::string> known{"samples", "graph", "trace"};
  for (schema::Rows rows = archive_.known_columns(); rows.next();) {
    if (rows.text(1) == "run" &&
        schema::folded(known.emplace_back(rows.text(0))) == schema::folded(choice_.table))
      return known.back();
  }
  throw InputError(unknown_name("table", choice_.table, known));
}

std::string RunRows::statement() const {
  const std::string& table = choice_.table;
  const std::vector<std::string> own = archive_.columns_of(table);
  const auto has = [&](const std::string& name) {
    return std::ranges::any_of(
        own, [&](const std::string& column) { return boost::iequals(column, name); });
  };
  std::vector<std::string> columns;
  std::ranges::transform(own, std::back_inserter(columns), schema::identifier);
  for (const auto& [name, place] : params_) {
    columns.push_back(fmt::format("?{} AS {}", place + 1,
                                  schema::identifier(has(name) ? "param_" + name : name)));
  }
  const bool with_build = choice_.with_build || std::ranges::any_of(runs_, [&](const auto& run) {
                            return run.second.build != runs_.begin()->second.build;
                          });
  if (with_build && !has("build_id")) columns.emplace_back("?3 AS build_id");
  if (choice_.agent && !has("agent") && table != "messages")
    throw InputError(table + " has no agents to choose from");
  const char* condition = !choice_.agent ? "true"
                          : has("agent") ? "agent = ?2"
                                         : "?2 IN (sender, receiver)";
  return fmt::format("SELECT {} FROM {} WHERE run = ?1 AND {}", fmt::join(columns, ", "),
                     schema::identifier(table), condition);
}

std::vector<schema::Value> RunRows::arguments() const {
  const auto& [run, source] = *current_;
  std::vector<schema::Value> arguments{run, choice_.agent.value_or(0), source.build};
  arguments.resize(fixed_arguments + params_.size());
  for (auto& [name, value] : params_of(run)) arguments[params_.at(name)] = std::move(value);
  return arguments;
}

bool RunRows::next() {
  constexpr std::size_t metric_name = 1;
  while (current_ != runs_.end()) {
    if (!rows_->next()) {
      if (++current_ != runs_.end()) rows_->restart(arguments());
    } else if (const auto& counted = current_->second.metrics;
               !counted || counted->contains(rows_->text(metric_name))) {
      return true;
    }
  }
  return false;
}

}  // namespace lockstep::detail
