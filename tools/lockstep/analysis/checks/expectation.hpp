// What an experiment is expected to do, in a form that is small enough to commit.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>
#include <map>

namespace lockstep::detail {

struct Expectation {
  /// For each part of the digest, one hash of its values at all ticks of a stretch.
  using Stretch = std::map<std::string, std::uint64_t>;

  std::string inputs;  ///< A hash of what decides the run.
  Tick ticks = 0;
  bool cut_short = false;  ///< It ran far beyond the end that was expected.
  std::string fingerprint;
  std::string error;  ///< If the run fails. `ticks` is then the last whole one.
  Tick stretch_length = 1;
  std::map<Tick, Stretch> stretches;  ///< Number 0 is tick 0, and number n ends at n lengths.
  std::map<std::string, std::string> metrics;  ///< Their last values, as JSON.

  /// Runs the experiment, with a digest at every tick. Given `like`, it uses that expectation's
  /// stretches, and stops soon after that expectation's last tick.
  static Expectation observe(const Experiment& experiment, const Expectation* like);

  static Expectation parse(std::string_view json);

  /// JSON with a line for each stretch and metric, so that a diff shows what has changed.
  [[nodiscard]] std::string text() const;

  /// One hash of all ticks, whatever the length of the stretches.
  [[nodiscard]] std::string history() const;

  /// A line for each way in which a run falls short of this. None if it is the same.
  [[nodiscard]] std::vector<std::string> faults_of(const Expectation& actual) const;
};

/// The fault of a run whose error is not the expected one. Either may be empty.
std::string other_ending(const std::string& expected, const std::string& error);

}  // namespace lockstep::detail
