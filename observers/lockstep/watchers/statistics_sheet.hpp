// Stores the statistics of one set of things as metrics. Their names are built once, so that a
// tick makes no strings.
#pragma once

#include <lockstep/watchers/watcher_type.hpp>

namespace lockstep::detail {

class StatisticsSheet {
 public:
  StatisticsSheet(Watching& watching, std::string prefix, std::vector<double> quantiles,
                  Measure measure);

  /// For a part of the same things.
  [[nodiscard]] StatisticsSheet renamed(std::string prefix) const {
    return {watching_, std::move(prefix), quantiles_, measure_};
  }

  [[nodiscard]] const std::string& prefix() const { return prefix_; }

  void store_count(std::size_t count);

  /// Fields are numbered from 0 as they first come. The values may be reordered.
  void store_field(std::size_t field, const std::string& name, std::vector<double>& values);

 private:
  using Entry = MetricRegistry::NamedEntry;

  Entry* entry(const std::string& suffix);
  void store(Entry* entry, auto value);

  Watching& watching_;
  Measure measure_;
  std::string prefix_;
  std::vector<double> quantiles_;
  Entry* count_;
  std::vector<std::vector<Entry*>> fields_;  // The fixed statistics, then the quantiles.
};

}  // namespace lockstep::detail
