// The arms of the sweeps in a file, with the final values of their metrics.
#pragma once

#include <lockstep/runs/run_group.hpp>

namespace lockstep {

struct Arm {
  Json conditions;  ///< With the label.
  std::vector<std::int64_t> runs{};
  std::map<std::string, std::vector<double>> metrics{};
};

/// Those that fit the name, in the order in which they were run, with the metrics that are wanted.
std::vector<Arm> arms_of(GroupName& name, const std::function<bool(const std::string&)>& wanted);

/// Whether it is one of the statistics that a summary leaves out unless asked.
inline bool is_minor(const std::string& metric) {
  return fits(metric, {"*.min", "*.max", "*.sd", "*.sum", "*.nans"});
}

/// The conditions in which the arms differ.
std::vector<std::string> varying_conditions(const std::vector<Arm>& arms);

}  // namespace lockstep
