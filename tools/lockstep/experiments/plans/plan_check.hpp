// Checks a plan by setting each of its arms up, and gives each arm the names by which a file knows
// it.
#pragma once

#include <lockstep/experiments/plans/plan.hpp>
#include <lockstep/schema/values/records.hpp>
#include <set>

namespace lockstep {

struct PlanCheck {
  /// It is an InputError if an arm is refused. A set-up may take `timeout` seconds, unless that is
  /// 0.
  PlanCheck(const Plan& plan, int processes, double timeout);

  std::vector<schema::PlannedArm> arms;
  std::vector<std::string> digests;  ///< By arm. Unlike its name, they cover the watchers.
  std::set<std::string> series;      ///< Those that the watchers record.
  std::set<std::string> files;       ///< The paths that the set-ups read.
};

}  // namespace lockstep
