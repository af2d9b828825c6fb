// Records a stored run again, and checks the new run against the stored digests.
#pragma once

#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/experiments/stored/digest_check.hpp>

namespace lockstep::detail {

class RunReplay {
 public:
  /// Copies what it needs, so that the file is not held open for reading.
  explicit RunReplay(const StoredRun& original);

  /// Limits the watchers to ticks from `from` on, and the run to `to` or to what the original did.
  void confine(Experiment& experiment, Tick from, std::optional<Tick> to) const;

  /// Marks the new run as a replay, and has it checked. This object must outlive that run.
  RunSettings settings(RunSettings base);

  /// Takes a ready run to its end. Afterwards, `check` says whether it has diverged.
  void record(RunController& run);

  std::string name;
  std::int64_t id;
  Tick last_tick;
  DigestCheck check;

 private:
  void run_past(Tick end, RunController& run);

  std::string uuid_;
  bool has_finished_;
  bool must_fail_;  // Only the model's own failure must recur, not a watcher's or the disk's.
};

}  // namespace lockstep::detail
