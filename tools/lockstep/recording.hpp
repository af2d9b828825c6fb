// Records a simulation that your own program sets up and steps, without the command line:
//   Recording recording(sim, "runs.db", {.model = "ants", .watchers = {"samples"}});
//   sim.run(100);
//   recording.close();
#pragma once

#include <filesystem>
#include <lockstep/experiments/running/run_result.hpp>
#include <lockstep/kernel.hpp>
#include <lockstep/observers.hpp>

namespace lockstep {

class Recording {
 public:
  /// Any struct with `params` converts to this.
  struct Params {
    Params() = default;
    Params(const detail::HasParams auto& values) : texts(detail::texts_of(values)) {}

    detail::ParamTexts texts;
  };

  struct Options {
    std::string model;
    std::string label{};
    Params params{};
    std::vector<std::string> watchers{};       ///< Spelled as for --watch.
    std::vector<WatcherType> watcher_types{};  ///< Your own, besides the built-in ones.
    std::optional<Tick> fingerprint_every{};
  };

  /// Adds a run to the file. The simulation is set up, has not started, and outlives this.
  /// If the watchers or the file are refused, the simulation is halted.
  Recording(Simulation& sim, const std::filesystem::path& db, const Options& options);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  /// Without close(), the run is kept as `interrupted`, or as `failed` if a tick has thrown.
  ~Recording();

  /// Between ticks: waits until others can read all so far.
  void commit();

  /// Ends the simulation and the run, which is on disk on return. It throws a RunError if the run
  /// has failed or could not be stored.
  RunResult close();

 private:
  struct State;

  const RunResult& end(Status status);

  Simulation& sim_;
  State* state_;  // The simulation owns it, because its watchers point into it.
  bool open_ = false;
};

}  // namespace lockstep
