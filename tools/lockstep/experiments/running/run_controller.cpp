#include <fmt/core.h>

#include <iostream>
#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/processes/loaded_code.hpp>
#include <lockstep/experiments/running/execution.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {

detail::DigestPlan digest_plan_of(const Experiment& experiment, const Simulation& sim) {
  if (experiment.fingerprint_every) return {*experiment.fingerprint_every};
  // A digest costs about as much as a simple model's tick.
  std::size_t agents = 0;
  for (const AgentRun run : sim.population().everyone()) agents += run.count;
  const Tick by_size = agents >= 100'000 ? 100 : agents >= 10'000 ? 10 : 1;
  return {experiment.model->fingerprint_every.value_or(by_size), experiment.ticks};
}

void attach_watchers(const Experiment& experiment, Watching& watching) {
  watching.recorder.describe_watchers(measure_of_own_watchers(experiment));
  for (const WatcherPlan& plan : experiment.watchers) {
    watching.schedule = plan.schedule;
    in_context("watcher " + plan.type->name, [&] { plan.configured.apply(watching); });
  }
  watching.sim().check_fields();
}

Execution::Execution(Experiment experiment, RunSettings settings)
    : experiment_(std::move(experiment)), settings_(std::move(settings)) {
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
  recorder_ = std::make_unique<Recorder>(sim(), digest_plan_of(experiment_, sim()), started_);
  recorder_->catch_up(settings_.resume_at);
  if (!set_up_error_.empty()) return;

  watching_ = std::make_unique<Watching>(
      sim(), *recorder_, settings_.console != nullptr ? *settings_.console : std::cout);
  attach_watchers(experiment_, *watching_);
  if (experiment_.tick_length)
    sim().pace(Pacer::Seconds(*experiment_.tick_length));  // Tick 0 starts now.
  if (settings_.after_set_up) settings_.after_set_up(sim());
}

schema::RunInputs inputs_of(const Experiment& experiment, const RunSettings& settings) {
  schema::RunInputs inputs{.model = experiment.model->name,
                           .label = experiment.label,
                           .seed = experiment.seed.value_or(0),
                           .experiment = to_document(experiment),
                           .provenance = settings.provenance,
                           .replay_of = settings.replay_of,
                           .id = settings.id,
                           .sweep = settings.sweep,
                           .experiment_file = settings.experiment_file};
  for (const auto& [name, value] : experiment.set_up.params) {
    inputs.params.emplace_back(name, sql_value_of(value));
  }
  return inputs;
}

std::string refusal_of(const Experiment& experiment, std::set<std::string>* series) {
  try {
    const Execution execution(experiment, {.db = {}, .before_set_up = [](Simulation& sim) {
                                             sim.log().console = false;
                                           }});
    require_reproducible(execution.sim());
    if (series != nullptr) series->merge(execution.recorder().series_names());
    return "";
  } catch (...) {
    return current_cause();
  }
}

bool Execution::catch_up(Tick tick) {
  if (!std::exchange(following_, true)) recorder_->follow();
  if (settings_.resume_at < 0) return true;
  if (!set_up_error_.empty()) throw RunError(set_up_error_);
  sim().start();
  return sim().now() >= tick || run(tick);
}

RunResult Execution::record_whole() {
  return record([&] {
    while (!run()) {
    }
    return Status::finished;
  });
}

RunResult Execution::record(const std::function<Status()>& drive) {
  std::int64_t run = resumed_ ? resumed_->run() : 0;
  if (resumed_) {
    recorder_->take_over(std::move(resumed_), settings_.provenance);
  } else {
    schema::RunInputs inputs = inputs_of(experiment_, settings_);
    inputs.reproducible = !sim().realtime();
    run = settings_.spool != nullptr ? recorder_->open(*settings_.spool, inputs)
                                     : recorder_->open(settings_.db, inputs);
  }
  if (settings_.on_open) settings_.on_open(run);
  std::string error = set_up_error_;
  Status status = Status::failed;
  bool whole = error.empty();  // Whether the simulation stands at the end of a tick.
  if (whole) {
    try {
      sim().start();
      status = drive();
    } catch (const Deadlock& deadlock) {
      error = deadlock.what();
    } catch (...) {
      error = current_cause();
      whole = false;
    }
  }
  const std::string context = fmt::format("model {}, ", experiment_.model->name);
  if (!error.empty()) error.insert(0, context);
  RunResult result = whole
                         ? recorder_->close(status, error, context)
                         : recorder_->fail(error, [&](Tick tick) { return digest_by_rerun(tick); });
  seconds_ = detail::seconds_since(started_);
  return result;
}

bool Execution::run(Tick until) {
  const auto begun = Recorder::Clock::now();
  const auto count_time = [&] { step_seconds_ += detail::seconds_since(begun); };
  try {
    while (trial_->step(until)) {
    }
  } catch (...) {
    count_time();
    throw;
  }
  count_time();
  return trial_->is_done(until);
}

std::span<const UserInput> Execution::unsent_inputs() const {
  const auto unsent = std::span(experiment_.inputs).subspan(trial_->inputs_sent());
  return {unsent.begin(), std::ranges::upper_bound(unsent, sim().now(), {}, &UserInput::tick)};
}

void Execution::add_input(UserInput input) {
  const auto place = std::ranges::upper_bound(experiment_.inputs, input.tick, {}, &UserInput::tick);
  experiment_.inputs.insert(place, std::move(input));
  recorder_->amend(to_document(experiment_));
}

void Execution::end_here() {
  experiment_.inputs.resize(trial_->inputs_sent());
  if (!sim().halted()) experiment_.ticks = sim().now();
  std::erase_if(experiment_.interventions,
                [&](const Intervention& change) { return change.tick > experiment_.ticks; });
  recorder_->amend(to_document(experiment_));
}

void Execution::tear_down() {
  watching_.reset();
  recorder_.reset();
  trial_.reset();
}

// The tick that failed has spoilt the state, but the same inputs lead to the same bits.
std::optional<Digest> Execution::digest_by_rerun(Tick tick) const {
  if (sim().realtime()) return std::nullopt;
  constexpr double patience_in_seconds = 10;
  const auto begun = Recorder::Clock::now();
  try {
    Trial again(experiment_);
    again.set_up_silently();
    while (again.step(tick) && detail::seconds_since(begun) < patience_in_seconds) {
    }
    return again.sim.now() == tick ? std::optional(again.sim.digest()) : std::nullopt;
  } catch (...) {
    return std::nullopt;
  }
}

}  // namespace lockstep
