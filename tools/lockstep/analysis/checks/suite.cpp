#include <fmt/core.h>

#include <lockstep/analysis/checks/suite.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/experiments/running/crash_site.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <set>

namespace lockstep::detail {
namespace {

namespace fs = std::filesystem;

bool is_experiment(const fs::path& path) {
  return path.extension() == ".json" && !path.string().ends_with(expectation_ending);
}

// Records a run as it now goes, for `compare` and SQL.
std::string keep(const Verification& verification, std::size_t run, const std::string& file,
                 const SuiteOptions& options) {
  const std::string& db = *options.keep_failures;
  const Shared<std::int64_t> id;
  const Child::End end =
      Child([&] {
        Child::allow_seconds(options.rules.timeout);
        Experiment experiment = verification.experiment(run);
        experiment.fingerprint_every = 1;
        if (experiment.label.empty()) experiment.label = file;
        RunController controller(std::move(experiment),
                                 {.db = db,
                                  .provenance = provenance(options.command_line),
                                  .experiment_file = file,
                                  .on_open = [&](std::int64_t opened) { *id = opened; }});
        controller.set_up();
        controller.open();
        controller.run_to_end();
        return "";
      }).wait();
  if (*id == 0) return "it could not be kept: " + end.crash;
  if (end.crash.empty()) return fmt::format("it is kept as {}:{}", db, *id);
  schema::Store(db).explain_crash(*id, place_of_death(end.position.tick) + end.crash);
  return fmt::format("it is kept as {}:{}, up to its last commit", db, *id);
}

CheckResult conclude(Verification& verification, const SuiteOptions& options) {
  constexpr std::size_t most_kept = 10;
  CheckResult result = verification.conclude();
  if (!options.keep_failures) return result;
  for (const std::size_t run : verification.failed_runs() | std::views::take(most_kept))
    result.faults.push_back(keep(verification, run, result.name, options));
  return result;
}

}  // namespace

std::vector<fs::path> find_experiments(const std::vector<std::string>& paths) {
  std::set<fs::path> found;
  for (const fs::path path : paths) {
    if (!exists(path)) throw InputError("there is no file or folder " + path.string());
    if (!is_directory(path)) {
      // The shell's *.json takes in the expectations too.
      if (!path.string().ends_with(expectation_ending)) found.insert(path.lexically_normal());
      continue;
    }
    bool any = false;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_directory() || !is_experiment(entry.path())) continue;
      found.insert(entry.path().lexically_normal());
      any = true;
    }
    if (!any) throw InputError("there is no experiment (*.json) in " + path.string());
  }
  if (found.empty())
    throw InputError("there is no experiment among these files, only expectations");
  return {found.begin(), found.end()};
}

std::vector<CheckResult> verify_suite(const std::vector<std::filesystem::path>& files,
                                      const Catalog& catalog, const SuiteOptions& options,
                                      const std::function<void(const CheckResult&)>& on_result) {
  std::deque<Verification> verifications;
  std::vector<std::pair<std::size_t, std::size_t>> runs;  // A file, and one of its runs.
  for (const fs::path& file : files) {
    const std::size_t count = verifications.emplace_back(file, catalog, options.rules).runs();
    for (std::size_t run = 0; run < count; ++run) runs.emplace_back(verifications.size() - 1, run);
  }
  std::vector<CheckResult> results;
  const auto conclude_before = [&](std::size_t index) {
    while (results.size() < (index < runs.size() ? runs[index].first : files.size()))
      on_result(results.emplace_back(conclude(verifications[results.size()], options)));
  };
  conclude_before(0);
  in_children(
      runs.size(), options.jobs,
      [&](std::size_t index) {
        return verifications[runs[index].first].observe(runs[index].second);
      },
      [&](std::size_t index, const Child::End& end) {
        verifications[runs[index].first].take(runs[index].second, end);
        conclude_before(index + 1);
      });
  return results;
}

}  // namespace lockstep::detail
