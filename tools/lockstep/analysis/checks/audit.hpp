// The factors that must not change a run, and one run of a model under one of them.
#pragma once

#include <array>
#include <lockstep/experiments/definition/experiment.hpp>

namespace lockstep::detail {

enum class Factor : std::uint8_t { baseline, nothing, heap, threads, watchers, earlier_run, fma };

constexpr auto enum_names(Factor /*tag*/) {
  return std::array{"baseline", "nothing", "heap", "threads", "watchers", "earlier run", "fma"};
}

/// What is varied, and what usually makes a model sensitive to it.
std::string_view meaning_of(Factor factor);
std::string_view suspects_of(Factor factor);

/// Whether this machine can vary it.
bool can_vary(Factor factor);

/// Sets what a fresh process inherits, just before it is started.
void prepare_process(Factor factor);

/// In that process: runs the experiment, and writes a line for each tick's digest and for the end.
void write_trace(Experiment experiment, Factor factor, const std::string& file);

struct Departure {
  Tick tick = 0;
  std::string how;
  std::vector<std::string> parts{};
};

std::optional<Departure> compare_traces(const std::string& baseline, const std::string& other);

/// The error with which a trace ends, if any.
std::string error_in_trace(const std::string& file);

}  // namespace lockstep::detail
