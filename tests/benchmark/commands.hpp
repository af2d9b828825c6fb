// Runs the `lockstep` program, or another, for a workload.
#pragma once

#include <functional>
#include <sstream>
#include <support/process.hpp>

#include "workload.hpp"

inline support::Process start(const std::string& arguments, const support::Scratch& scratch,
                              const char* program = LOCKSTEP_PROGRAM) {
  std::vector<std::string> words{program};
  std::istringstream stream(arguments);
  for (std::string word; stream >> word;) words.push_back(word);
  return {words, scratch.folder()};
}

// A figure from a process that has failed would mean nothing.
inline support::Exit success_of(support::Process& process) {
  support::Exit exit = process.wait();
  if (exit.code != 0) throw std::runtime_error(exit.err);
  return exit;
}

inline std::string output_of(const std::vector<std::string>& words,
                             const std::filesystem::path& folder) {
  support::Process process(words, folder);
  return success_of(process).out;
}

inline support::Json result_of(support::Process& process) { return success_of(process).json(); }

inline support::Json run(const std::string& arguments, const support::Scratch& scratch = {},
                         const char* program = LOCKSTEP_PROGRAM) {
  support::Process process = start("run --json --seed 1 " + arguments, scratch, program);
  return result_of(process);
}

// `clock` is "seconds", from set-up to the last commit, or "step_seconds".
inline std::function<double()> rate(double millions, const std::string& arguments,
                                    const char* clock) {
  return [=] { return millions / run(arguments)[clock].get<double>(); };
}

inline std::function<double()> peak_memory(const std::string& arguments) {
  return [=] {
    const support::Scratch scratch;
    support::Process process = start("run --json " + arguments, scratch);
    const double peak = process.peak_mebibytes();
    result_of(process);
    return peak;
  };
}

// In milliseconds, as a whole process.
inline double command_time(const std::string& arguments, const support::Scratch& scratch,
                           const char* format = " --json") {
  return 1e3 * seconds_for([&] {
           const support::Exit exit = start(arguments + format, scratch).wait();
           if (exit.code > 1) throw std::runtime_error(exit.err);
         });
}
