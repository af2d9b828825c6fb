// Finds experiment files, and verifies them all in child processes.
#pragma once

#include <lockstep/analysis/checks/verification.hpp>

namespace lockstep::detail {

/// The experiment files among these files and under these folders, in order of their paths.
std::vector<std::filesystem::path> find_experiments(const std::vector<std::string>& paths);

struct SuiteOptions {
  Verification::Rules rules;
  int jobs = 1;
  std::optional<std::string> keep_failures;  ///< The database in which failed runs are recorded.
  std::vector<std::string> command_line;     ///< It is stored with those runs.
};

/// The runs of all files share the processes. `on_result` gets each file's result, in order, as
/// soon as its last run has ended.
std::vector<CheckResult> verify_suite(const std::vector<std::filesystem::path>& files,
                                      const Catalog& catalog, const SuiteOptions& options,
                                      const std::function<void(const CheckResult&)>& on_result);

}  // namespace lockstep::detail
