#include <fmt/core.h>

#include <lockstep/watchers/statistics_sheet.hpp>

namespace lockstep {

StatisticsSheet::StatisticsSheet(Watching& watching, std::string prefix,
                                 std::vector<double> quantiles)
    : watching_(watching),
      ledger_(watching.shared<Ledger>()),
      prefix_(std::move(prefix)),
      quantiles_(std::move(quantiles)),
      count_(entry("count")) {}

StatisticsSheet::Entry* StatisticsSheet::entry(const std::string& suffix) {
  return &*ledger_.emplace(prefix_ + '.' + suffix, -1).first;
}

void StatisticsSheet::store(Entry* entry, auto value) {
  const Tick now = watching_.sim().now();
  if (std::exchange(entry->second, now) != now) watching_.recorder.metric(now, entry->first, value);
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
  if (summary.nans > 0) store(*next, static_cast<std::int64_t>(summary.nans));
  for (const double probability : quantiles_) store(*++next, quantile(values, probability));
}

}  // namespace lockstep
