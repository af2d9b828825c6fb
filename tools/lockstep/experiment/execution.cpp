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
Tick affordable_interval(const Simulation& sim, Tick limit) {
  std::size_t agents = 0;
  for (const AgentRun run : sim.population().everyone()) agents += run.count;
  const Tick ticks = limit == never ? 0 : limit;
  if (agents >= 100'000 || ticks >= 1'000'000) return 100;
  return agents >= 10'000 || ticks >= 100'000 ? 10 : 1;
}

schema::Value to_value(const std::string& json) {
  if (json.starts_with('[') || json.starts_with('{')) return json;
  const Json value = Json::parse(json);
  if (value.is_null()) return {};
  if (value.is_boolean()) return std::int64_t{value.get<bool>() ? 1 : 0};
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number_float()) return value.get<double>();
  return value.get<std::string>();
}

// One step, after the inputs whose turn it is. They are sent as late as this so that they get the
// same ids, and enter the same digest, as when the user typed them.
bool step(Simulation& sim, const std::vector<UserInput>& inputs, std::size_t& sent, Tick limit) {
  for (; sent < inputs.size() && inputs[sent].tick < limit && !sim.stopped(); ++sent) {
    const UserInput& input = inputs[sent];
    if (input.tick > sim.now() && !sim.halted()) return sim.step(input.tick);
    const Request request =
        in_context(fmt::format("inputs[{}]", sent), [&] { return request_for(input, sim); });
    sim.request(input.tick, input.to, request);
  }
  return sim.step(limit);
}

}  // namespace

Request request_for(const UserInput& input, const Simulation& sim) {
  if (sim.tasks() == nullptr) throw InputError("this model has no skills to request");
  const SkillRecord& skill = sim.tasks()->find_skill(input.skill);
  if (!sim.alive(input.to)) throw InputError(fmt::format("there is no agent {}", input.to.id));
  const Json arguments = parse_json(input.arguments);
  return {{&skill, skill.arguments->read_json({arguments, "arguments"})}};
}

Execution::Execution(Experiment experiment, RunSettings settings)
    : experiment_(std::move(experiment)),
      settings_(std::move(settings)),
      sim_(experiment_.seed.value_or(0)) {
  if (settings_.before_set_up) settings_.before_set_up(sim_);
  if (experiment_.tick_length) sim_.use_realtime_clock(Pacer::Seconds(*experiment_.tick_length));
  try {
    experiment_.set_up.apply(sim_);
  } catch (const InputError&) {
    throw;
  } catch (...) {
    set_up_error_ = "set-up: " + current_cause();
  }
  const Tick interval =
      experiment_.fingerprint_every.value_or(affordable_interval(sim_, experiment_.ticks));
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
  if (experiment_.tick_length)
    sim_.pace(Pacer::Seconds(*experiment_.tick_length));  // Tick 0 starts now.
  if (settings_.after_set_up) settings_.after_set_up(sim_);
}

schema::RunInputs Execution::inputs() const {
  schema::RunInputs inputs{.model = experiment_.model->name,
                           .label = experiment_.label,
                           .seed = static_cast<std::int64_t>(sim_.seed()),
                           .experiment = to_document(experiment_),
                           .reproducible = !sim_.realtime(),
                           .provenance = settings_.provenance};
  for (const auto& [name, value] : experiment_.set_up.params) {
    inputs.params.emplace_back(name, to_value(value));
  }
  return inputs;
}

RunResult Execution::record(const std::function<Status()>& drive) {
  recorder_->open(settings_.db, inputs());
  std::string error = set_up_error_;
  Status status = Status::failed;
  bool whole = error.empty();  // Whether the simulation stands at the end of a tick.
  if (whole) {
    try {
      sim_.start();
      status = drive();
    } catch (const Deadlock& deadlock) {
      error = deadlock.what();
    } catch (...) {
      error = current_cause();
      whole = false;
    }
  }
  if (!error.empty()) error = fmt::format("model {}, {}", experiment_.model->name, error);
  RunResult result = whole
                         ? recorder_->close(status, error)
                         : recorder_->fail(error, [&](Tick tick) { return digest_by_rerun(tick); });
  seconds_ = seconds_since(started_);
  return result;
}

bool Execution::run(Tick until) {
  const Tick limit = std::min(until, experiment_.ticks);
  const auto begun = Recorder::Clock::now();
  const auto count_time = [&] { step_seconds_ += seconds_since(begun); };
  try {
    while (step(sim_, experiment_.inputs, inputs_sent_, limit)) {
    }
  } catch (...) {
    count_time();
    throw;
  }
  count_time();
  return sim_.now() >= limit || sim_.halted();
}

std::span<const UserInput> Execution::unsent_inputs() const {
  const auto unsent = std::span(experiment_.inputs).subspan(inputs_sent_);
  return {unsent.begin(), std::ranges::upper_bound(unsent, sim_.now(), {}, &UserInput::tick)};
}

void Execution::add_input(UserInput input) {
  const auto place = std::ranges::upper_bound(experiment_.inputs, input.tick, {}, &UserInput::tick);
  experiment_.inputs.insert(place, std::move(input));
  recorder_->amend(to_document(experiment_));
}

void Execution::end_here() {
  experiment_.inputs.resize(inputs_sent_);
  if (!sim_.halted()) experiment_.ticks = sim_.now();
  recorder_->amend(to_document(experiment_));
}

// The tick that failed has spoilt the state, but the same inputs lead to the same bits.
std::optional<Digest> Execution::digest_by_rerun(Tick tick) const {
  if (sim_.realtime()) return std::nullopt;
  constexpr double patience_in_seconds = 10;
  const auto begun = Recorder::Clock::now();
  try {
    Simulation again(sim_.seed());
    again.log().console = false;
    experiment_.set_up.apply(again);
    again.log() = {};
    again.log().console = false;
    again.pace({});
    std::size_t sent = 0;
    while (step(again, experiment_.inputs, sent, tick) &&
           seconds_since(begun) < patience_in_seconds) {
    }
    return again.now() == tick ? std::optional(again.digest()) : std::nullopt;
  } catch (...) {
    return std::nullopt;
  }
}

}  // namespace lockstep
