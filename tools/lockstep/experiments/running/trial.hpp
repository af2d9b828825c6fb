// An experiment's simulation, with its files, inputs and interventions, but without a record.
// A RunController records one. Reruns that store nothing use one directly.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/experiments/processes/model_position.hpp>

namespace lockstep::detail {

/// The request that an input stands for. An InputError says why there is none.
Request request_for(const UserInput& input, const Simulation& sim);

/// Throws an InputError under the real-time clock.
void require_reproducible(const Simulation& sim);

class Trial {
  std::optional<Simulation> own_sim_;

 public:
  /// The experiment must have a seed, and outlive this. An `embedded` simulation is used in place
  /// of a new one.
  explicit Trial(const Experiment& experiment, Simulation* embedded = nullptr)
      : sim(embedded != nullptr ? *embedded : own_sim_.emplace(experiment.seed.value_or(0))),
        experiment_(experiment) {}

  Simulation& sim;

  void set_up();

  /// The same for a rerun, which neither logs nor waits for the wall clock.
  void set_up_silently();

  /// One tick or one jump, up to this tick or the experiment's limit. False if it did neither.
  bool step(Tick until = never);

  /// Steps as far as it can, even if the model pauses. Says whether it has reached this tick.
  bool run_to(Tick tick);

  /// Whether it is at this tick or the experiment's limit, or the model has halted.
  [[nodiscard]] bool is_done(Tick until = never) const;

  /// The first later tick at which anything can have changed.
  [[nodiscard]] Tick next_stop() const;

  [[nodiscard]] std::size_t inputs_sent() const { return inputs_sent_; }

 private:
  const Experiment& experiment_;
  std::size_t inputs_sent_ = 0;
};

}  // namespace lockstep::detail
