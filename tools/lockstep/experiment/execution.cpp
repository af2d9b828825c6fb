#include <fmt/core.h>

#include <iostream>
#include <lockstep/experiment/execution.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

double seconds_since(Recorder::Clock::time_point start) {
  return std::chrono::duration<double>(Recorder::Clock::now() - start).count();
}

// A digest costs about as much as a simple model's tick. Powers of ten let runs share ticks.
Tick affordable_interval(const Simulation& sim) {
  std::size_t agents = 0;
  for (const AgentRun run : sim.population().everyone()) agents += run.count;
  return agents < 10'000 ? 1 : agents < 100'000 ? 10 : 100;
}

schema::Value to_value(const Json& value) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return std::int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number_float()) return value.get<double>();
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

Execution::Execution(Experiment experiment, RunSettings settings)
    : experiment_(std::move(experiment)),
      settings_(std::move(settings)),
      sim_(experiment_.seed.value_or(0)) {
  if (settings_.before_set_up) settings_.before_set_up(sim_);
  try {
    experiment_.set_up.apply(sim_);
  } catch (const InputError&) {
    throw;
  } catch (...) {
    set_up_error_ = "set-up: " + current_cause();
  }
  const Tick interval = experiment_.fingerprint_every.value_or(affordable_interval(sim_));
  experiment_.fingerprint_every = interval;
  recorder_ = std::make_unique<Recorder>(sim_, interval, started_);
  if (!set_up_error_.empty()) return;

  watching_ = std::make_unique<Watching>(
      sim_, *recorder_, settings_.console != nullptr ? *settings_.console : std::cout);
  for (const WatcherPlan& plan : experiment_.watchers) {
    watching_->schedule = plan.schedule;
    in_context("watcher " + plan.type->name, [&] { plan.configured.apply(*watching_); });
  }
  sim_.check_fields();
  if (settings_.after_set_up) settings_.after_set_up(sim_);
}

schema::RunInputs Execution::inputs() const {
  const Json document = to_document(experiment_);
  schema::RunInputs inputs{
      .model = experiment_.model->name,
      .label = experiment_.label,
      .seed = static_cast<std::int64_t>(sim_.seed()),
      .experiment = document.dump(-1, ' ', false, Json::error_handler_t::replace),
      .provenance = settings_.provenance};
  for (const auto& [name, value] : document["params"].items()) {
    inputs.params.emplace_back(name, to_value(value));
  }
  return inputs;
}

RunResult Execution::record(const std::function<Status(Simulation&)>& drive) {
  recorder_->open(settings_.db, inputs());
  std::string error = set_up_error_;
  Status status = Status::failed;
  if (error.empty()) {
    auto first_step = Recorder::Clock::now();
    try {
      sim_.start();
      first_step = Recorder::Clock::now();
      status = drive(sim_);
    } catch (...) {
      error = current_cause();
    }
    step_seconds_ = seconds_since(first_step);
  }
  RunResult result =
      error.empty() ? recorder_->close(status)
                    : recorder_->fail(fmt::format("model {}, {}", experiment_.model->name, error),
                                      [&](Tick tick) { return digest_by_rerun(tick); });
  seconds_ = seconds_since(started_);
  return result;
}

// The tick that failed has spoilt the state, but the same inputs lead to the same bits.
std::optional<Digest> Execution::digest_by_rerun(Tick tick) const {
  constexpr double patience_in_seconds = 10;
  const auto begun = Recorder::Clock::now();
  try {
    Simulation again(sim_.seed());
    again.log().console = false;
    experiment_.set_up.apply(again);
    again.log() = {};
    again.log().console = false;
    again.pace({});
    while (again.step(tick) && seconds_since(begun) < patience_in_seconds) {
    }
    return again.now() == tick ? std::optional(again.digest()) : std::nullopt;
  } catch (...) {
    return std::nullopt;
  }
}

}  // namespace lockstep
