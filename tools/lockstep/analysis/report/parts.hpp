// The data behind each part of a report, as page/data.d.ts describes it. Each part thins what is
// too much to show, and says so in its `notes`.
#pragma once

#include <deque>
#include <lockstep/analysis/selection/run_group.hpp>
#include <lockstep/common/output.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>

namespace lockstep::detail::page {

/// A series of one run.
struct Series {
  Series(const StoredRun& run, std::string name);

  /// These columns at one tick.
  [[nodiscard]] schema::Rows at(Tick tick, const std::vector<std::string>& wanted) const;

  const StoredRun& run;
  std::string name;
  std::vector<std::string> columns;   ///< After `run` and `tick`.
  std::map<Tick, std::int64_t> rows;  ///< How many at each tick.
};

/// Those of the run's series that have rows, and whose names start so.
std::vector<Series> series_of(const StoredRun& run, std::string_view prefix);

Report metrics(const StoredRun& run);
Report distributions(const std::deque<StoredRun>& runs);

/// `sharers` is how many runs share the report's size limit. A `followed` agent is never thinned
/// out.
Report playback(const StoredRun& run, std::size_t sharers, std::optional<Address> followed);

Report sequence(const StoredRun& run);
Report traffic(const StoredRun& run);
Report timeline(const StoredRun& run);
Report sweep(const RunGroup& group);

/// The whole page, with this data in it.
void write(const Report& data, std::ostream& out);

}  // namespace lockstep::detail::page
