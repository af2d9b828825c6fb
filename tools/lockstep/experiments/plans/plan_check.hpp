// Checks a plan by setting up each arm, and works out the names by which the database knows the
// arms.
#pragma once

#include <lockstep/experiments/plans/plan.hpp>
#include <lockstep/schema/values/records.hpp>
#include <set>

namespace lockstep::detail {

struct PlanCheck {
  /// A refused arm is an InputError. Each set-up may take `timeout` seconds, where 0 is no limit.
  PlanCheck(const Plan& plan, int processes, double timeout);

  std::vector<schema::PlannedArm> arms;
  std::vector<std::string> digests;  ///< By arm. Unlike its name, they cover the watchers.
  std::set<std::string> series;      ///< Those that the watchers record.
  std::set<std::string> files;       ///< The paths that the set-ups read.
};

}  // namespace lockstep::detail
