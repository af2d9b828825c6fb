// One file that `verify` checks: an experiment, or a sweep with all its runs.
#pragma once

#include <lockstep/analysis/checks/expectation.hpp>
#include <lockstep/analysis/checks/junit.hpp>
#include <lockstep/experiments/plans/plan.hpp>
#include <lockstep/experiments/processes/child.hpp>

namespace lockstep::detail {

inline constexpr std::string_view expectation_ending = ".expected.json";

class Verification {
 public:
  struct Rules {
    std::string program;
    bool update = false;
    bool pin_failures = false;
    double timeout = 0;
  };

  /// A file that cannot be read has no runs, and a fault.
  Verification(const std::filesystem::path& file, const Catalog& catalog, Rules rules);

  [[nodiscard]] std::size_t runs() const { return runs_; }
  [[nodiscard]] Experiment experiment(std::size_t run) const;

  /// Call observe() in a child process. Pass each child's end to take(), in the order of the runs.
  [[nodiscard]] std::string observe(std::size_t run) const;
  void take(std::size_t run, const Child::End& end);

  /// Writes the expectation, if that is asked for and nothing is wrong.
  CheckResult conclude();

  [[nodiscard]] const std::vector<std::size_t>& failed_runs() const { return failed_runs_; }

 private:
  void load(const Catalog& catalog);
  void load_expectation();
  [[nodiscard]] Json identity_of(std::size_t run) const;
  [[nodiscard]] std::string expected_error(std::size_t run) const;
  [[nodiscard]] std::vector<std::string> faults_of(std::size_t run, const Expectation& seen) const;
  [[nodiscard]] std::string crash_of(std::size_t run, const Child::End& end) const;
  void note_faults(std::size_t run, const std::vector<std::string>& faults);

  std::filesystem::path file_;
  std::filesystem::path beside_;
  Rules rules_;
  std::size_t runs_ = 0;
  CheckResult result_;
  std::vector<std::size_t> failed_runs_;
  std::vector<std::string> updates_;  // The new expectation, or a sweep's lines of it.

  // For an experiment.
  std::optional<Experiment> single_;
  std::optional<Expectation> expected_;

  // For a sweep.
  std::optional<Plan> plan_;
  std::map<Json, Json> expected_runs_;  // By identity.
};

}  // namespace lockstep::detail
