#include <fmt/format.h>

#include <lockstep/analysis/selection/run_selection.hpp>
#include <lockstep/analysis/statistics/inference.hpp>
#include <lockstep/analysis/statistics/metric_values.hpp>
#include <lockstep/analysis/statistics/summary_table.hpp>
#include <set>

namespace lockstep::detail {
namespace {

using Row = std::vector<schema::Value>;

schema::Value cell_of(const Json& value) {
  if (value.is_null()) return {};
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  return value.is_number() ? schema::Value(value.get<double>()) : value.dump();
}

// A table is for reading: it is rounded, and has only the columns that say something. The other
// formats keep every digit, and always have the same columns.
class SummaryTable {
 public:
  SummaryTable(const RunGroup& group, bool is_for_reading, std::vector<std::string> patterns)
      : group_(group), is_for_reading_(is_for_reading), patterns_(std::move(patterns)) {
    const auto is_other_build = [&](const Arm& arm) { return arm.build != group.arms[0].build; };
    shows_build_ = !is_for_reading || std::ranges::any_of(group.arms, is_other_build);
    shows_absent_ = !is_for_reading || !group.tally().shortfall().empty();
  }

  ListedRows at(std::optional<Tick> tick) {
    std::vector<std::map<std::string, Estimate>> means;
    for (const Arm& arm : group_.arms) {
      auto& of_arm = means.emplace_back();
      for (const auto& [name, taken] : metric_values(group_.archive, arm, choice_, tick)) {
        of_arm[*metrics_.insert(name).first] = Estimate::of_mean(taken.values);
        measures_[name].emplace(taken.measure.watcher, taken.measure.until);
        if (taken.measure.until != never) cut_short_[taken.measure.until].insert(name);
      }
    }
    std::vector<std::string> names;
    for (const std::string& metric : metrics_) {
      names.insert(names.end(), {metric, metric + " low", metric + " high"});
      if (tick) names.push_back(metric + " n");
    }
    ListedRows table = with_columns(names);
    for (std::size_t index = 0; const Arm& arm : group_.arms) {
      Row cells;
      const Tally tally = arm.tally();
      for (const std::string& metric : metrics_) {
        const Estimate& mean =
            means[index].try_emplace(metric, RunningMean().estimate()).first->second;
        add_interval(metric, mean, tally, cells);
        if (tick) cells.emplace_back(std::llround(mean.degrees_of_freedom + 1));
      }
      table.rows.push_back(row_of(arm, tally, cells));
      ++index;
    }
    return table;
  }

  ListedRows over_time() {
    ListedRows table = with_columns({"metric", "tick", "n", "mean", "low", "high"});
    for (const Arm& arm : group_.arms) {
      std::map<std::string, std::map<Tick, RunningMean>> curves;
      for_each_value(group_.archive, arm, choice_, 0, never,
                     [&](const std::string& metric, Tick tick, const PooledRun& /*run*/,
                         double value) { curves[metric][tick].add(value); });
      const Tally tally = arm.tally();
      for (const auto& [metric, curve] : curves) {
        metrics_.insert(metric);
        for (const auto& [tick, values] : curve) {
          const Estimate mean = values.estimate();
          Row cells{metric, tick, std::llround(mean.degrees_of_freedom + 1)};
          add_interval(metric, mean, tally, cells);
          table.rows.push_back(row_of(arm, tally, cells));
        }
      }
      if (curves.empty()) table.rows.push_back(row_of(arm, tally, Row(6)));
    }
    return table;
  }

  /// After the table has been made.
  void require_metrics(std::optional<Tick> tick) const {
    if (group_.tally().finished == 0) return;
    if (tick && metrics_.empty() && patterns_.empty())
      throw InputError(fmt::format("no run has a metric at tick {}", *tick));
    for (const std::string& pattern : patterns_) {
      const auto is_chosen = [&](const std::string& metric) { return fits(metric, {pattern}); };
      if (std::ranges::any_of(metrics_, is_chosen)) continue;
      throw InputError(std::ranges::any_of(choice_.known(), is_chosen)
                           ? fmt::format("no run has {} at tick {}", pattern, tick.value_or(0))
                           : unknown_name("metric", pattern, choice_.known()));
    }
  }

  [[nodiscard]] std::string notes() const {
    std::string text = note_on_absent_runs(group_);
    for (const auto& [metric, kinds] : measures_) {
      if (kinds.size() > 1)
        text += fmt::format("The arms took {} with different watchers.\n", metric);
    }
    if (!partial_.empty()) {
      text += fmt::format(
          "Some runs have no value for {}, or took it at another point. The means "
          "are of the others, which sweep_summary and --over-time count as n.\n",
          fmt::join(partial_, ", "));
    }
    for (const auto& [tick, names] : cut_short_)
      text += fmt::format("Watched only up to tick {}: {}.\n", tick, fmt::join(names, ", "));
    return text;
  }

 private:
  // Scripts may rely on the positions of the metrics' columns. So except in a table, the others
  // come last.
  template <class T>
  [[nodiscard]] std::vector<T> arranged(std::vector<T> row, const std::vector<T>& metrics,
                                        const std::array<T, 4>& others) const {
    row.insert(row.end(), metrics.begin(), metrics.end());
    row.insert(is_for_reading_ ? row.begin() + std::ssize(conditions_) + 1 : row.end(),
               others.begin() + (shows_absent_ ? 0 : 3), others.end() - (shows_build_ ? 0 : 1));
    return row;
  }

  [[nodiscard]] ListedRows with_columns(const std::vector<std::string>& metrics) const {
    ListedRows table;
    table.names = conditions_;
    table.names.emplace_back("runs");
    table.names =
        arranged<std::string>(table.names, metrics, {"failed", "crashed", "missing", "build_id"});
    return table;
  }

  [[nodiscard]] Row row_of(const Arm& arm, const Tally& tally, const Row& metrics) const {
    Row row;
    for (const std::string& condition : conditions_)
      row.push_back(cell_of(condition_of(arm, condition)));
    row.emplace_back(tally.finished);
    return arranged<schema::Value>(std::move(row), metrics,
                                   {tally.failed, tally.crashed, tally.missing,
                                    is_for_reading_ ? short_build(arm.build) : arm.build});
  }

  void add_interval(const std::string& metric, const Estimate& mean, const Tally& tally,
                    Row& cells) {
    const double count = mean.degrees_of_freedom + 1;
    if (count > 0 && count < static_cast<double>(tally.finished)) partial_.insert(metric);
    const double half = widths_(mean);
    for (const double value : {mean.value, mean.value - half, mean.value + half}) {
      cells.emplace_back(is_for_reading_ && std::isnormal(value)
                             ? std::strtod(fmt::format("{:.6g}", value).c_str(), nullptr)
                             : value);
    }
  }

  const RunGroup& group_;
  bool is_for_reading_;
  bool shows_build_;
  bool shows_absent_;
  std::vector<std::string> patterns_;
  std::vector<std::string> conditions_ = varying_conditions(group_.arms);
  MetricChoice choice_{[this](const std::string& metric) {
    return patterns_.empty() ? !is_minor(metric) : fits(metric, patterns_);
  }};
  IntervalWidths widths_;
  std::set<std::string> metrics_;
  std::set<std::string> partial_;
  std::map<std::string, std::set<std::pair<std::string, Tick>>> measures_;
  std::map<Tick, std::set<std::string>> cut_short_;
};

}  // namespace

GroupSummary summarise_group(const RunGroup& group, const SummaryRequest& request) {
  SummaryTable table(group, request.is_for_reading, request.metrics);
  ListedRows rows = request.over_time ? table.over_time() : table.at(request.tick);
  table.require_metrics(request.tick);
  return {std::move(rows), table.notes()};
}

}  // namespace lockstep::detail
