// The values of an arm's metrics that count, one for each seed.
#pragma once

#include <functional>
#include <lockstep/analysis/selection/arm.hpp>
#include <lockstep/recorder/metric_registry.hpp>

namespace lockstep::detail {

/// Says which metrics to read, and remembers all that it was asked about.
class MetricChoice {
 public:
  explicit MetricChoice(std::function<bool(const std::string&)> rule) : rule_(std::move(rule)) {}

  bool wants(std::string_view metric);
  [[nodiscard]] std::vector<std::string> known() const;

 private:
  std::function<bool(const std::string&)> rule_;
  std::map<std::string, bool, std::less<>> answers_;
};

struct MetricValues {
  Measure measure;
  std::vector<std::int64_t> seeds{};  ///< Ascending.
  std::vector<std::int64_t> runs{};
  std::vector<double> values{};  ///< NaN where that is what the run gave.
};

using ValuesByMetric = std::map<std::string, MetricValues, std::less<>>;

/// The final values, or those at a tick.
ValuesByMetric metric_values(const schema::Archive& archive, const Pool& pool, MetricChoice& choice,
                             std::optional<Tick> tick = {});

/// Calls visit(metric, tick, run, value) for each seed's values in these ticks.
void for_each_value(
    const schema::Archive& archive, const Pool& pool, MetricChoice& choice, Tick from, Tick to,
    const std::function<void(const std::string&, Tick, const PooledRun&, double)>& visit);

/// Whether a metric fits one of these patterns, in which * stands for any text.
bool fits(const std::string& metric, const std::vector<std::string>& patterns);

/// Whether it is one of the statistics that a summary leaves out unless asked.
inline bool is_minor(const std::string& metric) {
  return fits(metric, {"*.min", "*.max", "*.sd", "*.sum", "*.nans"});
}

}  // namespace lockstep::detail
