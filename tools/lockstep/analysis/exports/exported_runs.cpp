#include <fmt/core.h>

#include <iostream>
#include <lockstep/analysis/exports/exported_runs.hpp>
#include <lockstep/analysis/selection/run_selection.hpp>
#include <lockstep/analysis/statistics/sql_aggregates.hpp>

namespace lockstep::detail {

ExportedRuns::ExportedRuns(const std::vector<std::string>& names, const std::string& db)
    : file(locate_group(names[0], db).file), archive(open_with_statistics(file)) {
  for (const std::string& name : names) {
    const std::optional<StoredRun> run = single_run(name, db);
    if (!std::filesystem::equivalent(locate_group(name, db).file, file))
      throw InputError("the runs must be in one file; `merge` brings them together");
    if (run) {
      singles.push_back(run->id());
      continue;
    }
    RunGroup group(name, db, {});
    std::cerr << note_on_absent_runs(group);
    if (group.tally().finished == 0)
      throw InputError(fmt::format("no run of '{}' has finished", name));
    has_other_builds = has_other_builds || !group.left_out.empty() || !group.newer_builds.empty();
    std::ranges::move(group.arms, std::back_inserter(arms));
  }
}

std::int64_t ExportedRuns::only_run() const {
  std::set<std::int64_t> runs(singles.begin(), singles.end());
  for (const Arm& arm : arms) {
    for (const auto of_seed : arm.by_seed()) {
      if (of_seed.front().has_finished()) runs.insert(of_seed.front().id);
    }
  }
  if (runs.size() > 1) throw InputError("a graph or a trace is of one run");
  return *runs.begin();
}

}  // namespace lockstep::detail
