// Compares two groups of runs: a test for each metric, and one verdict.
#pragma once

#include <lockstep/analysis/statistics/side.hpp>
#include <lockstep/common/output.hpp>

namespace lockstep::detail {

struct GroupComparison {
  struct Question {
    std::vector<std::string> metrics;  ///< Patterns. With none, the margins choose, or else all.
    std::vector<std::pair<std::string, Margin>> margins;  ///< By pattern. The last that fits holds.
    double alpha = 0.05;
  };

  GroupComparison(const Side& a, const Side& b, const Question& question);

  const Side& a;
  const Side& b;
  double alpha;
  bool paired = seeds_pair(a, b);
  std::vector<MetricTest> tests;
  std::vector<std::string> one_sided;  ///< Metrics that were not tested for that reason.
  Verdict verdict = Verdict::cannot_tell;
};

Report to_json(const GroupComparison& comparison);
std::string to_text(const GroupComparison& comparison);

}  // namespace lockstep::detail
