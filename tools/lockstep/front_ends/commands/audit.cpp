// `audit`: looks for what makes a model irreproducible.
#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <lockstep/analysis/checks/audit.hpp>
#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <lockstep/schema/file/temporary_folder.hpp>
#include <nlohmann/json.hpp>
#include <thread>

namespace lockstep {
namespace {

// Makes this command one trial: a digit for the factor, and then the file for its trace.
constexpr const char* trial_variable = "LOCKSTEP_AUDIT_TRIAL";

struct Result {
  Factor factor;
  bool tested = false;
  std::optional<Departure> departure{};
};

class Auditor {
 public:
  explicit Auditor(const Arguments& arguments) : arguments_(arguments) {}

  std::vector<Result> audit() {
    run({Factor::baseline});
    const std::string error = error_in_trace(trace_of(Factor::baseline));
    if (!error.empty()) throw std::runtime_error("the run fails: " + error);
    // A model that reads the clock in whole seconds must see another one.
    std::this_thread::sleep_until(
        std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) +
        std::chrono::milliseconds(20));

    using enum Factor;
    std::vector<Result> results = run({nothing});
    const std::vector<Factor> others{heap, threads, watchers, earlier_run, fma};
    // If it changes by itself, no other factor can be told apart.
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
    std::vector<std::string> words = arguments_.words();
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    execv("/proc/self/exe", argv.data());
    throw std::system_error(errno, std::generic_category(), "cannot start this program again");
  }

  std::vector<Result> run(const std::vector<Factor>& factors) {
    std::vector<Result> results;
    const auto work = [&](std::size_t index) -> std::string {
      if (can_vary(factors[index])) become_trial(factors[index]);
      return "";
    };
    in_children(factors.size(), jobs_of(arguments_), work,
                [&](std::size_t index, const Child::End& end) {
                  const Factor factor = factors[index];
                  if (factor == Factor::baseline && !end.exited_well)
                    throw std::runtime_error("the run fails: " + end.crash);
                  Result& result = results.emplace_back(Result{factor, can_vary(factor)});
                  if (result.tested)
                    result.departure = compare_traces(trace_of(Factor::baseline), trace_of(factor));
                });
    return results;
  }

  const Arguments& arguments_;
  schema::TemporaryFolder folder_;
};

void print_as_json(const std::vector<Result>& results, const Result* culprit, std::int64_t seed) {
  Report all{{"reproducible", culprit == nullptr}, {"seed", seed}};
  if (culprit != nullptr)
    all.update({{"factor", name_of(culprit->factor)}, {"tick", culprit->departure->tick}});
  for (const auto& [factor, tested, departure] : results) {
    Report entry{{"factor", name_of(factor)},
                 {"result", !tested     ? "not tested"
                            : departure ? "different"
                                        : "same"}};
    if (departure)
      entry.update(
          {{"tick", departure->tick}, {"parts", departure->parts}, {"how", departure->how}});
    all["factors"].push_back(entry);
  }
  print_json(all);
}

void print(const std::vector<Result>& results, const Result* culprit, std::int64_t seed) {
  Lines lines;
  lines.reserve(results.size());
  for (const auto& [factor, tested, departure] : results) {
    lines.push_back({std::string(name_of(factor)), std::string(meaning_of(factor)),
                     !tested      ? "not tested"
                     : !departure ? "same"
                                  : fmt::format("DIFFERENT from tick {}, {}", departure->tick,
                                                departure->how)});
  }
  if (culprit == nullptr) {
    std::cout << fmt::format("reproducible: with seed {}, no factor changes any tick\n{}", seed,
                             aligned(lines, "  "));
    return;
  }
  std::cout << fmt::format(
      "not reproducible: with seed {}, the factor '{}' changes the run from tick {}\n{}Look for "
      "{}.\n",
      seed, name_of(culprit->factor), culprit->departure->tick, aligned(lines, "  "),
      suspects_of(culprit->factor));
  if (culprit->factor == Factor::heap)
    std::cout << "The later factors move the heap too, so mend this first.\n";
}

int execute_audit(const Arguments& arguments, const Catalog& catalog) {
  Experiment experiment = experiment_from(arguments, catalog);
  const std::int64_t seed = experiment.seed.value_or(1);
  experiment.seed = seed;
  if (const char* trial = std::getenv(trial_variable); trial != nullptr && *trial != '\0') {
    write_trace(std::move(experiment), static_cast<Factor>(*trial - '0'), trial + 1);
    return exit_ok;
  }
  // What the set-up refuses is bad input. The trials find all else.
  const std::string refusal = Child([&] { return refusal_of(experiment); }).wait().result;
  if (!refusal.empty()) throw InputError(refusal);

  const std::vector<Result> results = Auditor(arguments).audit();
  const auto first = std::ranges::find_if(
      results, [](const Result& result) { return result.departure.has_value(); });
  const Result* culprit = first == results.end() ? nullptr : &*first;
  (arguments.has("json") ? print_as_json : print)(results, culprit, seed);
  return culprit == nullptr ? exit_ok : exit_different;
}

}  // namespace

Command audit_command() {
  return {.name = "audit",
          .operands = {"MODEL|FILE.json"},
          .summary = "Look for sources of non-determinism in a model",
          .details =
              "Runs the model in fresh processes, varies one thing at a time, and compares every "
              "tick.\n"
              "Exits with 1 if a factor changes the run.",
          .options = {{"seed", "N", "The seed (default: the file's, or 1)"},
                      ticks_option,
                      param_option,
                      watch_option,
                      jobs_option,
                      json_option},
          .examples = {"wolf_sheep", "experiment.json --ticks 50"},
          .execute = execute_audit};
}

}  // namespace lockstep
