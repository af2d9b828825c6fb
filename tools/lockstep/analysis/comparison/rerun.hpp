// A stored run done again in memory, to see what its watchers did not.
#pragma once

#include <chrono>
#include <lockstep/analysis/comparison/evidence.hpp>
#include <lockstep/experiments/running/trial.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>

namespace lockstep::detail {

/// As evidence, it shows the present state, and the events of the step that collect_step_to() took.
/// If it cannot reproduce the stored run, it throws an exception that says why.
class Rerun final : public Evidence {
 public:
  using Clock = std::chrono::steady_clock;

  Rerun(const StoredRun& run, const Catalog& catalog, Clock::time_point deadline,
        bool collect_set_up = false);

  [[nodiscard]] const Simulation& sim() const { return trial_.sim; }
  [[nodiscard]] Tick next_stop() const { return trial_.next_stop(); }

  void run_to(Tick tick);

  /// The same, noting the events of the last step.
  void collect_step_to(Tick tick);

  /// Goes on to the next stored digest, and checks it.
  void confirm();

  [[nodiscard]] std::vector<Track> tracks() const override;
  [[nodiscard]] Cursor read(const Track& track) const override;
  [[nodiscard]] std::vector<std::string> keys(const Track& track) const override;
  [[nodiscard]] bool is_complete(const Track& track) const override {
    return track.kind != Track::Kind::field;
  }
  [[nodiscard]] std::optional<std::vector<ReceivedMessage>> received(Address agent,
                                                                     Tick tick) const override;

 private:
  class EventCollector;

  [[nodiscard]] Cursor read_field(const std::string& name) const;
  [[nodiscard]] Cursor read_feature(const Track& track) const;
  [[noreturn]] void refuse(std::string_view why) const;

  const StoredRun& run_;
  Clock::time_point deadline_;
  Experiment experiment_;
  Trial trial_{experiment_};
  EventCollector* collector_;
};

}  // namespace lockstep::detail
