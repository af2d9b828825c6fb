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
  std::string yardstick{};  ///< If there is one, the target is for the ratio to it.
  Goal goal = Goal::none;
  double target = 0;
};

std::vector<Workload> yardsticks();
std::vector<Workload> engine_workloads();
std::vector<Workload> task_workloads();
std::vector<Workload> procedure_workloads();

double seconds_for(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
