// Carries out one experiment, from the model's set-up to the last commit.
#pragma once

#include <iosfwd>
#include <lockstep/experiments/running/trial.hpp>

namespace lockstep {

/// The surroundings of a run. None of them changes its results.
struct RunSettings {
  std::filesystem::path db;
  schema::Provenance provenance{};
  std::ostream* console = nullptr;
  std::function<void(Simulation&)> before_set_up{};
  std::function<void(Simulation&)> after_set_up{};
  std::string replay_of{};
  Tick resume_at = -1;  ///< The last whole tick of the stored run that is to go on.
  std::string experiment_file{};
  std::function<void(std::int64_t run)> on_open{};
  schema::Spool* spool = nullptr;  ///< In place of `db`.
  std::optional<std::int64_t> id{};
  std::optional<schema::SweepPlace> sweep{};
};

/// Why the set-up or the watchers refuse the experiment; empty if they do not. It adds the names of
/// the series that they would record.
std::string refusal_of(const Experiment& experiment, std::set<std::string>* series = nullptr);

/// What is stored of a run before it starts.
schema::RunInputs inputs_of(const Experiment& experiment, const RunSettings& settings);

/// The experiment's ticks between digests or, if it does not say, what suits the set-up's size.
detail::DigestPlan digest_plan_of(const Experiment& experiment, const Simulation& sim);

/// After the model's set-up. An InputError says what a watcher asks for in vain.
void attach_watchers(const Experiment& experiment, Watching& watching);

class Execution {
 public:
  /// Sets the model up and attaches the watchers. It writes nothing, and throws an InputError if
  /// the experiment must be refused. The experiment must have a seed.
  Execution(Experiment experiment, RunSettings settings);

  [[nodiscard]] Simulation& sim() { return trial_->sim; }
  [[nodiscard]] const Simulation& sim() const { return trial_->sim; }
  [[nodiscard]] const Experiment& experiment() const { return experiment_; }

  [[nodiscard]] const Recorder& recorder() const { return *recorder_; }

  /// Records the run. `drive` advances it with the calls below, and says how it ended.
  RunResult record(const std::function<Status()>& drive);

  /// The same, from its start to its end.
  RunResult record_whole();

  /// For a stored run, before record(): runs unrecorded to one of its ticks. Returns false if it
  /// was paused on the way, and may then be called again.
  bool catch_up(Tick tick);

  /// Has record() go on with that run, in place of adding one.
  void take_over(std::unique_ptr<schema::RunWriter> store) { resumed_ = std::move(store); }

  /// Runs up to this tick or the experiment's limit, with the experiment's inputs.
  /// Returns false if it was paused on the way.
  bool run(Tick until = never);

  /// Adds a request to the experiment. It is sent when the run goes on.
  void add_input(UserInput input);

  /// Inputs that are due now, and will be sent when the run goes on.
  [[nodiscard]] std::span<const UserInput> unsent_inputs() const;

  /// Makes the present tick the experiment's last, so that the stored one reproduces this run.
  void end_here();

  void commit() { recorder_->commit(); }

  /// After record(): destroys the model, whose destructors may yet crash. There is no sim() then.
  void tear_down();

  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] double step_seconds() const { return step_seconds_; }

 private:
  [[nodiscard]] std::optional<Digest> digest_by_rerun(Tick tick) const;

  Experiment experiment_;
  RunSettings settings_;
  Recorder::Clock::time_point started_ = Recorder::Clock::now();
  std::optional<Trial> trial_{experiment_};
  std::string set_up_error_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<Watching> watching_;
  std::unique_ptr<schema::RunWriter> resumed_;
  bool following_ = false;
  double seconds_ = 0;
  double step_seconds_ = 0;
};

}  // namespace lockstep
