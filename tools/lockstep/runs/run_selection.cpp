#include <lockstep/runs/run_selection.hpp>

namespace lockstep {

RunSelection::RunSelection(const std::string& name, const std::string& default_file)
    : group(name, default_file) {
  const std::string& within = group.within_file();
  runs = group.archive().find(within);
  if (runs.size() == 1) return;
  if (!within.empty() && within.find_first_not_of("0123456789") == std::string::npos &&
      runs.empty()) {
    runs = {StoredRun(name, default_file).id()};
    return;
  }
  is_group = true;
  runs.clear();
  for (schema::Rows rows = group.archive().finished_runs(group.label()); rows.next();) {
    if (group.admits(Json::parse(rows.text(2)))) runs.push_back(rows.integer(0));
  }
  if (runs.empty()) group.refuse_as_empty("finished run");
}

}  // namespace lockstep
