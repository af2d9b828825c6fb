#include <fmt/core.h>

#include <iostream>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/processes/loaded_code.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/experiments/stored/digest_check.hpp>

namespace lockstep::detail {
namespace {

// The experiment's ticks between digests or, if it does not say, what suits the set-up's size.
DigestPlan digest_plan_of(const Experiment& experiment, const Simulation& sim) {
  if (experiment.fingerprint_every) return {*experiment.fingerprint_every};
  // A digest costs about as much as a simple model's tick.
  std::size_t agents = 0;
  for (const AgentRun run : sim.world().population.everyone()) agents += run.count;
  const Tick by_size = agents >= 100'000 ? 100 : agents >= 10'000 ? 10 : 1;
  return {experiment.model->fingerprint_every.value_or(by_size), experiment.ticks};
}

}  // namespace

// It is launched after all other watchers, because any of them could still fail the tick.
struct RunController::TickCollector final : Watcher, TickListener {
  explicit TickCollector(RunController& run) : run(run) {}

  void on_tick_done() override {
    if (run.writer_ && run.writer_->error() != nullptr)
      throw std::runtime_error(*run.writer_->error());
    run.recorder_->end_tick();
  }

  RunController& run;
};

RunController::RunController(Experiment experiment, RunSettings settings, Simulation* embedded)
    : experiment_(std::move(experiment)),
      settings_(std::move(settings)),
      is_embedded_(embedded != nullptr),
      trial_(std::in_place, experiment_, embedded) {}

void RunController::require(std::string_view action,
                            std::initializer_list<RunState> allowed) const {
  if (std::ranges::count(allowed, state()) == 0)
    throw std::logic_error(fmt::format("cannot {} a run that is {}", action, name_of(state())));
}

void RunController::set_up() {
  require("set up", {RunState::created});
  state_ = RunState::setting_up;
  if (!is_embedded_) set_up_model();
  recorder_.emplace(sim(), digest_plan_of(experiment_, sim()), started_, settings_.resume_at);
  if (set_up_error_.empty()) attach_watchers();
  state_ = RunState::ready;
}

void RunController::set_up_model() {
  if (settings_.before_set_up) settings_.before_set_up(sim());
  try {
    trial_->set_up();
  } catch (const InputError&) {
    throw;
  } catch (...) {
    set_up_error_ = "set-up: " + current_cause();
  }
  // The build's id was fixed before these were loaded, so they count as input files.
  for (const std::string& path : later_plug_ins())
    sim().files().add(path, read_whole_file(path, InputFiles::most_mebibytes));
}

void RunController::attach_watchers() {
  watching_.emplace(sim(), *recorder_,
                    settings_.console != nullptr ? *settings_.console : std::cout);
  recorder_->describe_watchers(measure_of_own_watchers(experiment_));
  for (const WatcherPlan& plan : experiment_.watchers) {
    watching_->schedule = plan.schedule;
    in_context("watcher " + plan.type->name, [&] { plan.configured.apply(*watching_); });
  }
  sim().world().check_fields();
  if (experiment_.tick_length)
    sim().pace(Pacer::Seconds(*experiment_.tick_length));  // Tick 0 starts now.
  if (settings_.after_set_up) settings_.after_set_up(sim());
  if (settings_.check != nullptr) settings_.check->attach(sim());
}

void RunController::open() {
  require("open", {RunState::ready});
  schema::RunInputs inputs = inputs_of(experiment_, settings_);
  inputs.reproducible = !sim().realtime();
  const auto tables = recorder_->layouts();
  auto sink = settings_.spool != nullptr ? settings_.spool->add_run(inputs, tables)
                                         : std::make_unique<schema::RunWriter>(
                                               schema::Store(settings_.db), inputs, tables);
  sim().launch(TickCollector(*this));
  start_recording(std::move(sink));
}

void RunController::catch_up(Tick tick) {
  require("catch up with", {RunState::ready, RunState::catching_up});
  if (state_.exchange(RunState::catching_up) == RunState::ready) sim().launch(TickCollector(*this));
  if (settings_.resume_at < 0) return;
  if (!set_up_error_.empty()) throw RunError(set_up_error_);
  sim().start();
  while (!trial_->is_done(tick)) step_to(tick);
}

void RunController::take_over(std::unique_ptr<schema::RunWriter> writer) {
  require("take over", {RunState::catching_up});
  writer->reopen(settings_.provenance);
  start_recording(std::move(writer));
  if (recorder_->whole_tick() >= 0) execute(CommitTicks{});
}

void RunController::start_recording(std::unique_ptr<schema::RunSink> sink) {
  sink_ = std::move(sink);
  const std::int64_t run = sink_->run();
  writer_ = std::make_unique<WriterThread>(*sink_);
  recorder_->send_to(writer_.get());
  state_ = RunState::recording;
  if (settings_.on_open) settings_.on_open(run);
  if (!set_up_error_.empty())
    close_after_failed_tick(failure(schema::ErrorKind::set_up, set_up_error_));
}

void RunController::process_queue() {
  attempt([&] {
    while (const std::optional<RunCommand> command = queue_.pop())
      std::visit([&](const auto& held) { carry_out(held); }, *command);
  });
}

void RunController::execute(RunCommand command) {
  require("command", {RunState::recording});
  push(std::move(command));
  process_queue();
}

bool RunController::run_to(Tick tick) {
  while (state_ < RunState::closing) {
    execute(RunTo{tick});
    if (!is_recording() || trial_->is_done(tick)) break;
    if (Interruption::signal() != 0) execute(EndRun{Status::interrupted});
  }
  return is_recording();
}

void RunController::run_to_end() {
  if (run_to(never)) execute(EndRun{});
}

void RunController::attempt(const std::function<void()>& work) {
  require("work on", {RunState::recording});
  schema::Failure failure;
  try {
    return work();
  } catch (...) {
    if (!is_recording()) throw;
    failure = current_failure();
  }
  failure.kind == schema::ErrorKind::deadlock ? close_between_ticks(Status::failed, failure)
                                              : close_after_failed_tick(failure);
}

void RunController::step_to(Tick tick) {
  const auto begun = Recorder::Clock::now();
  const auto count_time = [&] { step_seconds_ += seconds_since(begun); };
  try {
    while (trial_->step(tick)) {
    }
  } catch (...) {
    count_time();
    throw;
  }
  count_time();
}

void RunController::carry_out(const RunTo& command) {
  sim().start();
  step_to(command.tick);
}

void RunController::carry_out(const AddInput& command) {
  UserInput input = command.input;
  input.tick = std::max(input.tick, sim().now());  // The run may have gone on since the push.
  const auto place = std::ranges::upper_bound(experiment_.inputs, input.tick, {}, &UserInput::tick);
  experiment_.inputs.insert(place, std::move(input));
  recorder_->amend(to_document(experiment_));
}

void RunController::carry_out(const CommitTicks& /*command*/) {
  sim().start();
  recorder_->commit();
  writer_->drain();
}

// An embedded simulation is stepped by its program, so it may have failed unseen.
void RunController::carry_out(const EndRun& command) {
  if (sim().error()) std::rethrow_exception(sim().error());
  close_between_ticks(command.status, {});
}

void RunController::carry_out(const EndHere& command) {
  if (!sim().error()) {
    experiment_.inputs.resize(trial_->inputs_sent());
    // An embedded experiment has no limit yet, and must not fall back on its model's.
    if (!sim().halted() || is_embedded_) experiment_.ticks = sim().now();
    std::erase_if(experiment_.interventions,
                  [&](const Intervention& change) { return change.tick > experiment_.ticks; });
    recorder_->amend(to_document(experiment_));
  }
  carry_out(EndRun{command.status});
}

schema::Failure RunController::failure(schema::ErrorKind kind, const std::string& cause) const {
  return {kind, fmt::format("model {}, {}", experiment_.model->name, cause)};
}

schema::Failure RunController::current_failure() const {
  using enum schema::ErrorKind;
  if (settings_.check != nullptr && settings_.check->divergence)
    return failure(divergence, current_cause());
  try {
    throw;
  } catch (const Deadlock& error) {
    return failure(deadlock, error.what());
  } catch (const InputError& error) {
    return failure(input, error.what());
  } catch (...) {
    return failure(is_watchers_fault() ? watcher : model, current_cause());
  }
}

void RunController::close_between_ticks(Status status, const schema::Failure& failure) {
  state_ = RunState::closing;
  try {
    sim().start();
    recorder_->take_digest();
    sim().finish();
    recorder_->store_model_metrics(sim().world().metrics.unsettled());
  } catch (...) {
    return close_after_failed_tick(current_failure());
  }
  end_record(status, failure);
}

void RunController::close_after_failed_tick(const schema::Failure& failure) {
  state_ = RunState::closing;
  recorder_->discard_tick();
  const Tick whole_tick = recorder_->whole_tick();
  if (!recorder_->has_digest()) recorder_->set_digest(digest_by_rerun(whole_tick));
  try {
    if (whole_tick >= 0) sim().finish();
  } catch (const RunError&) {
    recorder_->discard_tick();  // The first error is the one to report.
  }
  end_record(Status::failed, failure);
}

// The tick that failed has spoilt the state, but the same inputs lead to the same bits.
std::optional<Digest> RunController::digest_by_rerun(Tick tick) const {
  if (is_embedded_ || sim().realtime() || writer_->error() != nullptr) return std::nullopt;
  constexpr double patience_in_seconds = 10;
  const auto begun = Recorder::Clock::now();
  try {
    Trial again(experiment_);
    again.set_up_silently();
    while (again.step(tick) && seconds_since(begun) < patience_in_seconds) {
    }
    return again.sim.now() == tick ? std::optional(again.sim.digest()) : std::nullopt;
  } catch (...) {
    return std::nullopt;
  }
}

void RunController::end_record(Status status, schema::Failure failure) {
  const auto fail_to_store = [&](const std::string& cause) {
    status = Status::failed;
    failure = {schema::ErrorKind::storage, "cannot store the run: " + cause};
  };
  queue_.close();
  if (status == Status::finished) recorder_->store_final_metrics();
  recorder_->commit_last_rows();
  const schema::TickDigest last_commit = writer_->close();
  if (const std::string* cause = writer_->error()) fail_to_store(*cause);
  try {
    sink_->end(std::string(name_of(status)), failure, schema::wall_time());
  } catch (...) {
    if (status != Status::failed) fail_to_store(current_cause());
  }
  result_ = {sink_->run(), status, failure.message, failure.kind, last_commit, sink_->file()};
  recorder_->send_to(nullptr);
  writer_.reset();
  sink_.reset();
  seconds_ = seconds_since(started_);
  state_ = RunState::ended;
}

void RunController::tear_down() {
  require("tear down", {RunState::ended});
  state_ = RunState::torn_down;
  watching_.reset();
  recorder_.reset();
  trial_.reset();
}

const RunResult& RunController::result() const {
  require("give the result of", {RunState::ended, RunState::torn_down});
  return result_;
}

std::span<const UserInput> RunController::unsent_inputs() const {
  const auto unsent = std::span(experiment_.inputs).subspan(trial_->inputs_sent());
  return {unsent.begin(), std::ranges::upper_bound(unsent, sim().now(), {}, &UserInput::tick)};
}

std::string refusal_of(const Experiment& experiment, std::set<std::string>* series) {
  try {
    RunController run(experiment, {.db = {}, .before_set_up = [](Simulation& sim) {
                                     sim.log().console = false;
                                   }});
    run.set_up();
    require_reproducible(run.sim());
    if (series != nullptr) series->merge(run.recorder().series_names());
    return "";
  } catch (...) {
    return current_cause();
  }
}

}  // namespace lockstep::detail
