#include <fmt/core.h>

#include <lockstep/watchers/statistics_sheet.hpp>

namespace lockstep::detail {

StatisticsSheet::StatisticsSheet(Watching& watching, std::string prefix,
                                 std::vector<double> quantiles, Measure measure)
    : watching_(watching),
      measure_(std::move(measure)),
      prefix_(std::move(prefix)),
      quantiles_(std::move(quantiles)),
      count_(entry("count")) {}

StatisticsSheet::Entry* StatisticsSheet::entry(const std::string& suffix) {
  return &watching_.recorder.metric_registry().find_or_add(prefix_ + '.' + suffix,
                                                           MetricRegistry::Author::stats, measure_);
}

// Watchers may overlap, as two of one role do in its count. Each metric is still stored once a
// tick.
void StatisticsSheet::store(Entry* entry, auto value) {
  const Tick now = watching_.sim().now();
  if (entry->second.tick != now) watching_.recorder.metric(now, *entry, value);
}

void StatisticsSheet::store_count(std::size_t count) {
  store(count_, static_cast<std::int64_t>(count));
}

void StatisticsSheet::store_field(std::size_t field, const std::string& name,
                                  std::vector<double>& values) {
  if (field == fields_.size()) {
    std::vector<Entry*>& entries = fields_.emplace_back();
    for (const char* statistic : {"min", "max", "mean", "sd", "sum", "nans"}) {
      entries.push_back(entry(name + '.' + statistic));
    }
    for (const double probability : quantiles_) {
      entries.push_back(entry(fmt::format("{}.q{:.12g}", name, probability * 100)));
    }
  }
  auto next = fields_[field].begin();
  const Summary summary = summarise(values);
  for (const double value : {summary.min, summary.max, summary.mean, summary.sd, summary.sum}) {
    store(*next++, value);
  }
  if (summary.nans > 0) {
    store(*next, static_cast<std::int64_t>(summary.nans));
  } else {
    (*next)->second.value.reset();  // An earlier count is not the final one.
  }
  for (const double probability : quantiles_) store(*++next, quantile(values, probability));
}

}  // namespace lockstep::detail
