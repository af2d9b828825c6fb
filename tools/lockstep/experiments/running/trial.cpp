#include <fmt/core.h>

#include <lockstep/experiments/running/trial.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {

Request request_for(const UserInput& input, const Simulation& sim) {
  if (sim.part<TaskScheduler>() == nullptr) throw InputError("this model has no skills to request");
  const SkillRecord& skill = sim.part<TaskScheduler>()->find_skill(input.skill);
  if (!sim.alive(input.to)) throw InputError(fmt::format("there is no agent {}", input.to.id));
  const Json arguments = parse_json(input.arguments);
  return {{&skill, skill.arguments->read_json({arguments, "arguments"})}};
}

void require_reproducible(const Simulation& sim) {
  if (sim.realtime()) throw InputError("a run under the real-time clock cannot be reproduced");
}

void Trial::set_up() {
  ModelPosition::current->tick = ModelPosition::set_up;
  if (experiment_.files) sim.files().source = experiment_.files;
  if (experiment_.tick_length) sim.use_realtime_clock(Pacer::Seconds(*experiment_.tick_length));
  sim.set_up(experiment_.set_up.apply);
  for (std::size_t index = 0; const Intervention& intervention : experiment_.interventions) {
    in_context(fmt::format("set[{}]", index++), [&] {
      if (intervention.tick > experiment_.ticks)
        throw InputError(fmt::format("tick {} is after the run's limit of {}", intervention.tick,
                                     experiment_.ticks));
      sim.intervene(intervention);
    });
  }
  ModelPosition::current->tick = 0;
}

void Trial::set_up_silently() {
  sim.log().console = false;
  set_up();
  sim.log() = {};
  sim.log().console = false;
  sim.pace({});
}

// Inputs are sent as late as this so that they get the same ids, and enter the same digest, as when
// the user typed them.
bool Trial::step(Tick until) {
  ModelPosition::current->tick = sim.now();
  const Tick limit = std::min(until, experiment_.ticks);
  const std::vector<UserInput>& inputs = experiment_.inputs;
  for (std::size_t& sent = inputs_sent_;
       sent < inputs.size() && inputs[sent].tick < limit && !sim.stopped(); ++sent) {
    const UserInput& input = inputs[sent];
    if (input.tick > sim.now() && !sim.halted()) return sim.step(input.tick);
    const Request request =
        in_context(fmt::format("inputs[{}]", sent), [&] { return request_for(input, sim); });
    sim.request(input.tick, input.to, request);
  }
  return sim.step(limit);
}

bool Trial::run_to(Tick tick) {
  while (step(tick) || !is_done(tick)) {
  }
  return sim.now() == tick;
}

bool Trial::is_done(Tick until) const {
  return sim.now() >= std::min(until, experiment_.ticks) || sim.halted() || sim.failed();
}

Tick Trial::next_stop() const {
  const std::vector<UserInput>& inputs = experiment_.inputs;
  const Tick due =
      std::min(sim.next_due(), inputs_sent_ < inputs.size() ? inputs[inputs_sent_].tick : never);
  return due <= sim.now() ? sim.now() + 1 : std::min(due, sim.next_intervention());
}

}  // namespace lockstep::detail
