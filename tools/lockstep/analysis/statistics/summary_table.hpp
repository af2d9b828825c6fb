// The means and intervals of a group's metrics, arm by arm.
#pragma once

#include <lockstep/analysis/selection/run_group.hpp>
#include <lockstep/common/output.hpp>

namespace lockstep::detail {

struct SummaryRequest {
  std::vector<std::string> metrics;  ///< Patterns. If empty, all but the minor metrics.
  std::optional<Tick> tick;          ///< If empty, the final values.
  bool over_time = false;            ///< A row for each arm, metric and tick.
  bool is_for_reading = false;       ///< Rounds values, and leaves out columns that say nothing.
};

struct GroupSummary {
  ListedRows rows;
  std::string notes;  ///< Lines on the runs and values that are left out.
};

/// It is an InputError if no run has a metric that is asked for.
GroupSummary summarise_group(const RunGroup& group, const SummaryRequest& request);

}  // namespace lockstep::detail
