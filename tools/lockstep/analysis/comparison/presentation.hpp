// Shows a comparison and its explanation, to people and to programs.
#pragma once

#include <lockstep/analysis/comparison/explanation.hpp>
#include <lockstep/common/output.hpp>

namespace lockstep::detail {

struct ComparedRuns {
  const StoredRun& a;
  const StoredRun& b;
  Comparison comparison;
  Explanation explanation{};
  bool tolerant = false;  ///< Whether recorded values were compared within a bound.
};

Report to_json(const ComparedRuns& runs);
std::string to_text(const ComparedRuns& runs);

}  // namespace lockstep::detail
