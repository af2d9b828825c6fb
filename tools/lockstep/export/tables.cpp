#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <lockstep/core/errors.hpp>
#include <lockstep/export/tables.hpp>
#include <lockstep/schema/values/text.hpp>
#include <set>

namespace lockstep {
namespace {

// The run and the agent come first.
constexpr std::size_t fixed_arguments = 2;

}  // namespace

RunRows::RunRows(const schema::Archive& archive, std::vector<std::int64_t> runs, Choice choice)
    : archive_(archive), runs_(std::move(runs)), choice_(std::move(choice)) {
  choice_.table = find_table();
  for (const std::int64_t run : choice_.with_params ? runs_ : std::vector<std::int64_t>()) {
    for (const auto& [name, value] : archive_.seed_and_params(run))
      params_.emplace(name, fixed_arguments + params_.size());
  }
  rows_ = archive_.query(statement(), arguments_for(runs_.front()));
}

std::string RunRows::find_table() const {
  if (choice_.table == "samples") {
    std::set<std::string> views;
    std::set<std::string> watched;
    for (const std::int64_t run : runs_) {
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
  if (choice_.agent && !has("agent") && table != "messages")
    throw InputError(table + " has no agents to choose from");
  const char* condition = !choice_.agent ? "true"
                          : has("agent") ? "agent = ?2"
                                         : "?2 IN (sender, receiver)";
  return fmt::format("SELECT {} FROM {} WHERE run = ?1 AND {}", fmt::join(columns, ", "),
                     schema::identifier(table), condition);
}

std::vector<schema::Value> RunRows::arguments_for(std::int64_t run) const {
  std::vector<schema::Value> arguments{run, choice_.agent.value_or(0)};
  arguments.resize(fixed_arguments + params_.size());
  if (!choice_.with_params) return arguments;
  for (auto& [name, value] : archive_.seed_and_params(run))
    arguments[params_.at(name)] = std::move(value);
  return arguments;
}

bool RunRows::next() {
  while (!rows_->next()) {
    if (++current_ >= runs_.size()) return false;
    rows_->restart(arguments_for(runs_[current_]));
  }
  return true;
}

}  // namespace lockstep
