// Measures every workload several times, interleaved with the yardsticks, and prints the medians
// beside their targets. It takes Google Benchmark's options, such as --benchmark_filter.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "workload.hpp"

namespace {

class Medians : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name == "median" || run.repetitions == 1)
        values[run.run_name.function_name] = run.counters.at("value");
    }
  }

  std::map<std::string, double> values;
};

std::string verdict(const Workload& workload, double figure) {
  if (workload.goal == Workload::Goal::none) return "";
  const bool at_least = workload.goal == Workload::Goal::at_least;
  const bool met = at_least ? figure >= workload.target : figure <= workload.target;
  return fmt::format("{} {}: {}", at_least ? "at least" : "at most", workload.target,
                     met ? "met" : "MISSED");
}

void print(const Workload& workload, const std::map<std::string, double>& values) {
  if (!values.contains(workload.name)) return;
  const double value = values.at(workload.name);
  std::string ratio;
  std::string result;
  if (workload.yardstick.empty()) {
    result = verdict(workload, value);
  } else if (values.contains(workload.yardstick)) {
    const double times = value / values.at(workload.yardstick);
    ratio = fmt::format("{:.2f} x {}", times, workload.yardstick);
    result = verdict(workload, times);
  }
  fmt::print("{:<46}{:>9.4g} {:<16}{:<52}{}\n", workload.name, value, workload.unit, ratio, result);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<Workload> all = yardsticks();
  for (auto* more : {peers, engine_workloads, task_workloads, procedure_workloads, space_workloads,
                     study_workloads, file_workloads, untuned_workloads})
    std::ranges::move(more(), std::back_inserter(all));
  for (const Workload& workload : all) {
    benchmark::RegisterBenchmark(workload.name.c_str(),
                                 [&workload](benchmark::State& state) {
                                   while (state.KeepRunning())
                                     state.counters["value"] = workload.measure();
                                 })
        ->Iterations(1)
        ->Repetitions(workload.repetitions);
  }

  std::string interleave = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> words(argv, argv + argc);
  words.insert(words.begin() + 1, interleave.data());
  ++argc;
  benchmark::Initialize(&argc, words.data());
  if (benchmark::ReportUnrecognizedArguments(argc, words.data())) return 2;

  Medians medians;
  benchmark::RunSpecifiedBenchmarks(&medians);
  for (const Workload& workload : all) print(workload, medians.values);
}
