#include <fmt/core.h>

#include <lockstep/analysis/selection/run_selection.hpp>

namespace lockstep::detail {

std::optional<StoredRun> single_run(const std::string& name, const std::string& default_file) {
  const Location location = locate_group(name, default_file);
  schema::Archive archive(location.file);
  const std::vector<std::int64_t> runs = archive.find(location.run);
  const bool is_number =
      !location.run.empty() && location.run.find_first_not_of("0123456789") == std::string::npos;
  if (runs.size() != 1 && !(is_number && runs.empty())) return std::nullopt;
  return StoredRun(location, std::move(archive));
}

std::string note_on_absent_runs(const RunGroup& group) {
  std::string text;
  for (const std::string& note : group.notes()) (text += note) += '\n';
  if (const std::string shortfall = group.tally().shortfall(); !shortfall.empty())
    text += fmt::format("Left out, as they did not finish: {}.\n", shortfall);
  return text;
}

}  // namespace lockstep::detail
