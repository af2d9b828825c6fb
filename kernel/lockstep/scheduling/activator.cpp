#include <fmt/core.h>

#include <lockstep/scheduling/pass.hpp>

namespace lockstep {

Activator::Activator(Schedule schedule) : schedule_(schedule) {
  if (schedule.every < 1 || schedule.from < 0 || schedule.to < 0) {
    throw std::invalid_argument("a schedule needs `every` from 1, and `from` and `to` from 0");
  }
}

Activator::Activator(Role role, Schedule schedule) : Activator(schedule) {
  selection_.emplace(role, schedule.frozen,
                     schedule.observing ? Selection::Side::watchers : Selection::Side::model);
}

void Activator::update() {
  if (selection_) selection_->update();
}

Snapshot Activator::players_in_order(Self& scheduler) {
  if (!selection_) throw std::logic_error("an activator without a role has no agents to run");
  // Shuffling watchers would take numbers from the model.
  if (!schedule_.shuffled || schedule_.observing) return selection_->runs();

  if (shuffled_.use_count() != 1) shuffled_ = std::make_shared<std::vector<AgentRun>>();
  selection_->list_singly(*shuffled_);
  scheduler.random.shuffle(*shuffled_);
  return shuffled_;
}

std::vector<AgentRun> Activator::singly(std::span<const AgentRun> runs) {
  std::vector<AgentRun> singles;
  for (const AgentRun run : runs) {
    for (std::uint32_t index = 0; index < run.count; ++index) singles.push_back(run.single(index));
  }
  return singles;
}

void Activator::refuse(const AgentType& type) const {
  throw std::logic_error(fmt::format(
      "{0} plays the role '{1}', whose activator has nothing for that type to do: list it, as in "
      "sim.activate<&A::step, &{0}::step>(role) or sim.activate<A, {0}>(role, action)",
      type.name, selection_ ? selection_->role().name() : ""));
}

void NamedActivator::execute(Self& scheduler) {
  pass(scheduler, [&](const Chunk& chunk, std::span<const AgentRun> runs) {
    const AgentType& type = chunk.type;
    const auto method = std::ranges::find(type.methods, method_, &MethodInfo::name);
    if (method != type.methods.end()) return method->call(scheduler.sim, runs);
    std::vector<std::string> declared;
    declared.reserve(type.methods.size());
    for (const MethodInfo& other : type.methods) declared.emplace_back(other.name);
    throw std::logic_error(
        fmt::format("{}: {}", type.name, unknown_name("method", method_, declared)));
  });
}

void FunctionActivator::execute(Self& scheduler) { function_(scheduler.sim); }

}  // namespace lockstep
