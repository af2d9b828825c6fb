// `verify`: checks experiments against the expectations that lie beside them.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/analysis/checks/verification.hpp>
#include <lockstep/common/files.hpp>
#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/experiments/running/crash_site.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <lockstep/schema/file/companions.hpp>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

bool is_experiment(const fs::path& path) {
  return path.extension() == ".json" && !path.string().ends_with(expectation_ending);
}

std::vector<fs::path> find_experiments(const std::vector<std::string>& operands) {
  std::set<fs::path> found;
  for (const fs::path path : operands) {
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

// Records a run as it now goes, for `compare` and SQL.
std::string keep(const Verification& verification, std::size_t run, const std::string& file,
                 const Arguments& arguments) {
  const std::string db = *arguments.value("keep-failures");
  const detail::Shared<std::int64_t> id;
  const Child::End end =
      Child([&] {
        Child::allow_seconds(timeout_of(arguments));
        Experiment experiment = verification.experiment(run);
        experiment.fingerprint_every = 1;
        if (experiment.label.empty()) experiment.label = file;
        RunController controller(std::move(experiment),
                                 {.db = db,
                                  .provenance = provenance(arguments.words()),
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

CheckResult conclude(Verification& verification, const Arguments& arguments) {
  constexpr std::size_t most_kept = 10;
  CheckResult result = verification.conclude();
  const bool passed = result.faults.empty();
  for (const std::size_t run : verification.failed_runs() | std::views::take(most_kept)) {
    if (arguments.has("keep-failures"))
      result.faults.push_back(keep(verification, run, result.name, arguments));
  }
  if (arguments.has("json")) return result;
  const char* const if_passed = arguments.has("update") ? "updated" : "ok";
  std::cout << fmt::format("{:<9}{}\n", passed ? if_passed : "FAILED", result.name);
  for (const std::string& fault : result.faults) std::cout << "  " << fault << '\n';
  return result;
}

// All files' runs share the processes, and each file is reported as soon as its last has ended.
std::vector<CheckResult> verify_all(const std::vector<fs::path>& files, const Arguments& arguments,
                                    const Catalog& catalog) {
  const Verification::Rules rules{arguments.words()[0], arguments.has("update"),
                                  arguments.has("pin-failures"), timeout_of(arguments)};
  std::deque<Verification> verifications;
  std::vector<std::pair<std::size_t, std::size_t>> runs;  // A file, and one of its runs.
  for (const fs::path& file : files) {
    const std::size_t count = verifications.emplace_back(file, catalog, rules).runs();
    for (std::size_t run = 0; run < count; ++run) runs.emplace_back(verifications.size() - 1, run);
  }
  std::vector<CheckResult> results;
  const auto conclude_before = [&](std::size_t index) {
    while (results.size() < (index < runs.size() ? runs[index].first : files.size()))
      results.push_back(conclude(verifications[results.size()], arguments));
  };
  conclude_before(0);
  in_children(
      runs.size(), jobs_of(arguments),
      [&](std::size_t index) {
        return verifications[runs[index].first].observe(runs[index].second);
      },
      [&](std::size_t index, const Child::End& end) {
        verifications[runs[index].first].take(runs[index].second, end);
        conclude_before(index + 1);
      });
  return results;
}

int execute_verify(const Arguments& arguments, const Catalog& catalog) {
  const std::vector<fs::path> files = find_experiments(arguments.operands());
  const bool update = arguments.has("update");
  if (!update) refuse_options(arguments, {"pin-failures"}, "needs --update");
  if (const auto junit = arguments.value("junit")) schema::refuse_to_overwrite(*junit);
  const std::vector<CheckResult> results = verify_all(files, arguments, catalog);
  Report cases = Report::array();
  std::size_t failures = 0;
  for (const CheckResult& result : results) {
    failures += result.faults.empty() ? 0 : 1;
    cases.push_back({{"experiment", result.name},
                     {"passed", result.faults.empty()},
                     {"faults", result.faults},
                     {"seconds", result.seconds}});
  }
  if (arguments.has("json")) {
    print_json({{"passed", files.size() - failures}, {"failed", failures}, {"cases", cases}});
  } else {
    std::cout << fmt::format("{} {}, {} failed\n", files.size() - failures,
                             update ? "updated" : "passed", failures);
  }
  if (const auto junit = arguments.value("junit"))
    replace_file(*junit, [&](std::ostream& out) { write_junit(results, out); });
  return failures == 0 ? exit_ok : exit_different;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .operands = {"PATH..."},
      .summary = "Check experiments against their committed expectations",
      .details =
          "A path is an experiment or sweep file, or a folder of them. NAME.json is checked at "
          "every tick\n"
          "against NAME.expected.json. Exits with 1 if any fails.",
      .options = {{"update", nullptr, "Write the expectations"},
                  {"pin-failures", nullptr, "With --update: expect the runs that fail to fail so"},
                  timeout_option,
                  {"junit", "FILE", "Also write the results as JUnit XML"},
                  {"keep-failures", "DB", "Record the experiments that fail in this database"},
                  jobs_option,
                  json_option},
      .examples = {"experiments --update", "experiments --junit results.xml"},
      .execute = execute_verify};
}

}  // namespace lockstep
