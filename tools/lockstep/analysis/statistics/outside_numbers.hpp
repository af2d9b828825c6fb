// Another tool's results, or observations, from a table. It has a row for each run and a column for
// each metric or, as `export` writes it, a row for each `name` and `value`.
#pragma once

#include <lockstep/analysis/statistics/group_test.hpp>

namespace lockstep::detail {

struct OutsideNumbers {
  /// If the table has a column `tick`, `tick` chooses its rows.
  OutsideNumbers(std::string_view text, std::optional<Tick> tick);

  std::int64_t runs = 0;
  std::map<std::string, BySeed> metrics;            ///< Runs are numbered from 0.
  std::map<std::string, std::string> text_columns;  ///< Why each is not a metric.
};

}  // namespace lockstep::detail
