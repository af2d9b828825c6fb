// Metrics over time, and over a sweep's parameters.
#include <fmt/format.h>

#include <lockstep/analysis/report/parts.hpp>
#include <lockstep/analysis/selection/run_selection.hpp>
#include <lockstep/analysis/statistics/inference.hpp>
#include <lockstep/analysis/statistics/metric_values.hpp>

namespace lockstep::detail::page {
namespace {

constexpr std::size_t most_metrics = 120;
constexpr std::size_t most_points = 1000;
constexpr Tick stretches = 250;

using Point = std::pair<Tick, double>;

// Keeps all points while they are few, and then the ends and extremes of each stretch of ticks.
class Curve {
 public:
  void add(Point point, Tick stretch_length) {
    if (all_.size() <= most_points) all_.push_back(point);
    auto& [first, low, high] = stretches_
                                   .try_emplace(stretches_.end(), point.first / stretch_length,
                                                std::array{point, point, point})
                                   ->second;
    if (point.second < low.second || std::isnan(low.second)) low = point;
    if (point.second > high.second || std::isnan(high.second)) high = point;
    last_ = point;
  }

  [[nodiscard]] bool thinned() const { return all_.size() > most_points; }

  [[nodiscard]] std::vector<Point> points() const {
    if (!thinned()) return all_;
    std::map<Tick, double> kept{last_};
    for (const auto& [number, points] : stretches_) kept.insert(points.begin(), points.end());
    return {kept.begin(), kept.end()};
  }

 private:
  std::vector<Point> all_;
  std::map<Tick, std::array<Point, 3>> stretches_;
  Point last_;
};

}  // namespace

Report metrics(const StoredRun& run) {
  const Tick stretch_length = (std::max<Tick>(run.last_tick(), 0) / stretches) + 1;
  std::map<std::string, Curve, std::less<>> curves;
  bool left_out = false;
  for (schema::Rows rows =
           run.archive().query("SELECT tick, name, value FROM metrics WHERE run = ?", {run.id()});
       rows.next();) {
    auto curve = curves.find(rows.text(1));
    if (curve == curves.end() && curves.size() < most_metrics)
      curve = curves.try_emplace(std::string(rows.text(1))).first;
    left_out = left_out || curve == curves.end();
    if (curve != curves.end())
      curve->second.add({rows.integer(0), number_of(rows.value(2))}, stretch_length);
  }
  Report part{{"curves", Report::array()}, {"notes", Report::array()}};
  for (const auto& [name, curve] : curves)
    part["curves"].push_back({{"name", name}, {"points", curve.points()}});
  if (std::ranges::any_of(curves | std::views::values, &Curve::thinned)) {
    part["notes"].push_back(fmt::format(
        "Long curves are thinned to the first, lowest and highest value of every {} ticks.",
        stretch_length));
  }
  if (left_out)
    part["notes"].push_back(fmt::format("Only the first {} metrics are shown.", most_metrics));
  return part;
}

Report sweep(const RunGroup& group) {
  constexpr std::size_t most_figures = 60'000;
  std::size_t known = 0;
  MetricChoice choice(
      [&](const std::string& metric) { return !is_minor(metric) && ++known <= most_metrics; });
  const std::vector<std::string> varying = varying_conditions(group.arms);
  Report part{{"params", varying}, {"arms", Report::array()}, {"notes", Report::array()}};
  if (const std::string note = note_on_absent_runs(group); !note.empty())
    part["notes"].push_back(note);
  IntervalWidths widths;
  std::set<std::string> partial;
  std::map<std::string, std::array<std::pair<double, std::size_t>, 2>> extremes;
  std::vector<Report> rows;
  for (const Arm& arm : group.arms) {
    const Tally tally = arm.tally();
    Report row{{"runs", tally.finished},
               {"absent", tally.shortfall()},
               {"build", short_build(arm.build)},
               {"values", Report::array()},
               {"metrics", Report::array()}};
    for (const std::string& param : varying)
      row["values"].push_back(Report(condition_of(arm, param)));
    for (const auto& [metric, taken] : metric_values(group.archive, arm, choice)) {
      const Estimate mean = Estimate::of_mean(taken.values);
      const double half = widths(mean);
      if (mean.degrees_of_freedom + 1 < static_cast<double>(tally.finished)) partial.insert(metric);
      row["metrics"].push_back({{"name", metric},
                                {"mean", mean.value},
                                {"low", mean.value - half},
                                {"high", mean.value + half}});
      if (std::isnan(mean.value)) continue;
      const std::pair here{mean.value, rows.size()};
      auto& [low, high] = extremes.try_emplace(metric, std::array{here, here}).first->second;
      low = std::min(low, here);
      high = std::max(high, here);
    }
    rows.push_back(std::move(row));
  }
  const std::size_t stride =
      (rows.size() * std::max<std::size_t>(extremes.size(), 10) / most_figures) + 1;
  std::vector<bool> kept(rows.size());
  for (const auto& [metric, ends] : extremes) kept[ends[0].second] = kept[ends[1].second] = true;
  for (std::size_t arm = 0; arm < rows.size(); ++arm) {
    if (kept[arm] || arm % stride == 0) part["arms"].push_back(std::move(rows[arm]));
  }
  if (!partial.empty()) {
    part["notes"].push_back(fmt::format(
        "Some runs have no value for {}. The means are of the others.", fmt::join(partial, ", ")));
  }
  if (stride > 1)
    part["notes"].push_back(fmt::format(
        "Thinned to one in {} of the {} arms, and those with a metric's lowest or highest mean.",
        stride, rows.size()));
  if (known > most_metrics)
    part["notes"].push_back(fmt::format("Only the first {} metrics are shown.", most_metrics));
  return part;
}

}  // namespace lockstep::detail::page
