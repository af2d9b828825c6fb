// A pool of runs, with what sets it apart from others.
#pragma once

#include <lockstep/experiments/stored/pool.hpp>
#include <lockstep/values/input/input.hpp>

namespace lockstep::detail {

struct Arm : Pool {
  std::string model{};
  std::string label{};
  std::string study{};  ///< The sweep's label, if `label` is that of its point.

  /// As conditions_of() gives them, and the digest of each file under "file <path>".
  Json conditions{};
};

/// Arms without a plan come first. The others follow in the order of their sweeps and plans.
std::vector<Arm> arms_of(const schema::Archive& archive);

/// What decides a run but for its seed, as one flat object: the model, the limit, the
/// interventions and each parameter.
Json conditions_of(Json experiment);

/// The conditions in which the arms differ, with "label" among them if that does.
std::vector<std::string> varying_conditions(const std::vector<Arm>& arms);

/// The arm's value of one such condition. Null if the arm lacks it.
Json condition_of(const Arm& arm, const std::string& name);

}  // namespace lockstep::detail
