#include <fmt/core.h>
#include <unistd.h>

#include <lockstep/analysis/checks/auditor.hpp>
#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/schema/file/temporary_folder.hpp>
#include <thread>

namespace lockstep::detail {
namespace {

// Tells a new process to run one trial. Its value is the factor's digit, then the trace's file.
constexpr const char* trial_variable = "LOCKSTEP_AUDIT_TRIAL";

class Auditor {
 public:
  Auditor(std::vector<std::string> command_line, int jobs)
      : command_line_(std::move(command_line)), jobs_(jobs) {}

  std::vector<FactorResult> audit() {
    run({Factor::baseline});
    const std::string error = error_in_trace(trace_of(Factor::baseline));
    if (!error.empty()) throw std::runtime_error("the run fails: " + error);
    // Waits for the next second, to expose a model that reads the clock in whole seconds.
    std::this_thread::sleep_until(
        std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) +
        std::chrono::milliseconds(20));

    using enum Factor;
    std::vector<FactorResult> results = run({nothing});
    const std::vector<Factor> others{heap, threads, watchers, earlier_run, fma};
    // If the run differs with nothing varied, the effects of the other factors cannot be seen.
    if (results.front().departure) {
      for (const Factor factor : others) results.push_back({factor});
    } else {
      std::ranges::move(run(others), std::back_inserter(results));
    }
    return results;
  }

 private:
  [[nodiscard]] std::string trace_of(Factor factor) const {
    return folder_ / std::to_string(static_cast<int>(factor));
  }

  // Replaces the child by a fresh copy of this program, with the same command line.
  [[noreturn]] void become_trial(Factor factor) const {
    prepare_process(factor);
    setenv(trial_variable, fmt::format("{}{}", static_cast<int>(factor), trace_of(factor)).c_str(),
           1);
    std::vector<std::string> words = command_line_;
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    execv("/proc/self/exe", argv.data());
    throw std::system_error(errno, std::generic_category(), "cannot start this program again");
  }

  std::vector<FactorResult> run(const std::vector<Factor>& factors) {
    std::vector<FactorResult> results;
    const auto work = [&](std::size_t index) -> std::string {
      if (can_vary(factors[index])) become_trial(factors[index]);
      return "";
    };
    in_children(factors.size(), jobs_, work, [&](std::size_t index, const Child::End& end) {
      const Factor factor = factors[index];
      if (factor == Factor::baseline && !end.exited_well)
        throw std::runtime_error("the run fails: " + end.crash);
      FactorResult& result = results.emplace_back(FactorResult{factor, can_vary(factor)});
      if (result.tested)
        result.departure = compare_traces(trace_of(Factor::baseline), trace_of(factor));
    });
    return results;
  }

  std::vector<std::string> command_line_;
  int jobs_;
  schema::TemporaryFolder folder_;
};

}  // namespace

std::vector<FactorResult> audit_factors(const Experiment& experiment,
                                        const std::vector<std::string>& command_line, int jobs) {
  const std::string refusal = Child([&] { return refusal_of(experiment); }).wait().result;
  if (!refusal.empty()) throw InputError(refusal);
  return Auditor(command_line, jobs).audit();
}

bool run_if_audit_trial(const Experiment& experiment) {
  const char* const trial = std::getenv(trial_variable);
  if (trial == nullptr || *trial == '\0') return false;
  write_trace(experiment, static_cast<Factor>(*trial - '0'), trial + 1);
  return true;
}

}  // namespace lockstep::detail
