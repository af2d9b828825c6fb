// Owns one run, from the model's set-up to the last commit:
//
//   created -> setting_up -> ready -> [catching_up ->] recording -> closing -> ended -> torn_down
//
// A call in the wrong state throws a std::logic_error. While the run is recording, commands drive
// it. Any thread may call push() and state(); all other calls belong to one thread at a time.
#pragma once

#include <atomic>
#include <lockstep/experiments/running/run_queue.hpp>
#include <lockstep/experiments/running/run_settings.hpp>
#include <lockstep/experiments/running/trial.hpp>
#include <lockstep/schema/run_writer.hpp>

namespace lockstep::detail {

enum class RunState : std::uint8_t {
  created,
  setting_up,   ///< A run whose set-up was refused stays here.
  ready,        ///< The watchers are attached, and nothing has been written.
  catching_up,  ///< A stored run is being repeated, unrecorded, up to its last tick.
  recording,
  closing,
  ended,      ///< The record is closed, and there is a result.
  torn_down,  ///< The simulation has been destroyed.
};

constexpr auto enum_names(RunState /*tag*/) {
  return std::array{"created",   "setting up", "ready", "catching up",
                    "recording", "closing",    "ended", "torn down"};
}

class RunController {
 public:
  /// The experiment must have a seed. A program that sets up and steps its own simulation gives it
  /// as `embedded`.
  RunController(Experiment experiment, RunSettings settings, Simulation* embedded = nullptr);

  /// Sets the model up and attaches the watchers. An InputError refuses the experiment. Any other
  /// error of the model's set-up is kept, and fails the run when it is opened.
  void set_up();

  /// Adds the run to the file or the spool.
  void open();

  /// In place of open(), for a stored run: runs unrecorded to one of its ticks. The watchers see
  /// every tick, so they go on as if there had been no break. An error in the model is thrown.
  void catch_up(Tick tick);

  /// After catch_up(): goes on recording that run.
  void take_over(std::unique_ptr<schema::RunWriter> writer);

  /// Queues a command. Returns false, and drops it, if the run is over.
  bool push(RunCommand command) { return queue_.push(std::move(command)); }

  /// Carries out the queued commands in order. An error in one ends the run as failed.
  void process_queue();

  /// push(), and then process_queue().
  void execute(RunCommand command);

  /// Runs to this tick, even if the model pauses. A signal that an Interruption has caught ends the
  /// run as interrupted. Returns false if the run is over.
  bool run_to(Tick tick);

  /// The same, to the experiment's end. The run is over afterwards.
  void run_to_end();

  /// Does other work on the recording run. If the work throws, the run ends as failed.
  void attempt(const std::function<void()>& work);

  /// Destroys the model. Call this before reporting success, since its destructors may crash.
  void tear_down();

  [[nodiscard]] RunState state() const { return state_; }
  [[nodiscard]] bool is_recording() const { return state_ == RunState::recording; }
  [[nodiscard]] const RunResult& result() const;

  [[nodiscard]] const Experiment& experiment() const { return experiment_; }
  [[nodiscard]] Simulation& sim() { return trial_->sim; }
  [[nodiscard]] const Simulation& sim() const { return trial_->sim; }
  [[nodiscard]] Watching& watching() { return *watching_; }
  [[nodiscard]] const Recorder& recorder() const { return *recorder_; }

  /// Inputs that are due now, and will be sent when the run goes on.
  [[nodiscard]] std::span<const UserInput> unsent_inputs() const;

  /// From the set-up to the last commit, and the part of that spent in ticks.
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] double step_seconds() const { return step_seconds_; }

 private:
  struct TickCollector;

  void require(std::string_view action, std::initializer_list<RunState> allowed) const;
  void set_up_model();
  void attach_watchers();
  void start_recording(std::unique_ptr<schema::RunSink> sink);
  void step_to(Tick tick);

  void carry_out(const RunTo& command);
  void carry_out(const AddInput& command);
  void carry_out(const CommitTicks& command);
  void carry_out(const EndRun& command);
  void carry_out(const EndHere& command);

  [[nodiscard]] schema::Failure failure(schema::ErrorKind kind, const std::string& cause) const;
  [[nodiscard]] schema::Failure current_failure() const;
  [[nodiscard]] std::optional<Digest> digest_by_rerun(Tick tick) const;
  void close_between_ticks(Status status, const schema::Failure& failure);
  void close_after_failed_tick(const schema::Failure& failure);
  void end_record(Status status, schema::Failure failure);

  Experiment experiment_;
  RunSettings settings_;
  bool is_embedded_;
  std::atomic<RunState> state_ = RunState::created;
  RunQueue queue_;
  Recorder::Clock::time_point started_ = Recorder::Clock::now();
  std::optional<Trial> trial_;
  std::string set_up_error_;
  std::optional<Recorder> recorder_;
  std::optional<Watching> watching_;
  std::unique_ptr<schema::RunSink> sink_;
  std::unique_ptr<WriterThread> writer_;
  RunResult result_;
  double seconds_ = 0;
  double step_seconds_ = 0;
};

/// Why the set-up or the watchers refuse the experiment; empty if they do not. The names of the
/// series that the watchers would record are added to `series`.
std::string refusal_of(const Experiment& experiment, std::set<std::string>* series = nullptr);

}  // namespace lockstep::detail
