// The runs that a name stands for: one run, or a group of them.
#pragma once

#include <lockstep/runs/run_group.hpp>

namespace lockstep {

struct RunSelection {
  /// `name` is that of a run or, failing that, of a group, which has only finished runs.
  RunSelection(const std::string& name, const std::string& default_file);

  GroupName group;
  bool is_group = false;
  std::vector<std::int64_t> runs;
};

}  // namespace lockstep
