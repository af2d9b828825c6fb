// What the benchmark measures, and what it holds each figure against.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

struct Workload {
  enum class Goal : std::uint8_t { none, at_least, at_most };

  std::string name;
  std::string unit;
  std::function<double()> measure;
  std::string yardstick{};  ///< If it names another workload, the target is for the ratio to that.
  Goal goal = Goal::none;
  double target = 0;
  int repetitions = 5;
};

std::vector<Workload> yardsticks();
std::vector<Workload> peers();
std::vector<Workload> engine_workloads();
std::vector<Workload> task_workloads();
std::vector<Workload> procedure_workloads();
std::vector<Workload> space_workloads();
std::vector<Workload> study_workloads();
std::vector<Workload> file_workloads();
std::vector<Workload> untuned_workloads();

double seconds_for(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
