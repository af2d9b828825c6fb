#include <fmt/core.h>

#include <lockstep/engine/activator.hpp>

namespace lockstep {

Activator::Activator(Schedule schedule) : schedule_(schedule) {
  if (schedule.every < 1 || schedule.from < 0 || schedule.to < 0) {
    throw std::invalid_argument("a schedule needs `every` from 1, and `from` and `to` from 0");
  }
}

Activator::Activator(Role role, Schedule schedule) : Activator(schedule) {
  selection_.emplace(
      role, schedule.frozen,
      schedule.observing ? detail::Selection::Side::watchers : detail::Selection::Side::model);
}

void Activator::update() {
  if (selection_) selection_->update();
}

detail::Selection& Activator::selection() {
  if (!selection_) throw std::logic_error("an activator without a role has no agents to run");
  return *selection_;
}

void Activator::pass_over_watchers(const Handler& handle_leading) {
  detail::World& world = selection_->world();
  const detail::Snapshot watchers =
      detail::Selection(selection_->role(), false, detail::Selection::Side::watchers).runs();
  world.journal.gate.closed(detail::Gate::Closure::for_watcher, [&] {
    for (const detail::AgentRun& run : *watchers)
      handle_leading(world.population.chunk(run.slot), {&run, 1});
  });
}

detail::Snapshot Activator::players() {
  detail::Snapshot runs = selection().runs();
  has_run_anyone_ = has_run_anyone_ || !runs->empty();
  return runs;
}

detail::Snapshot Activator::players_in_order(const detail::SelfBase& scheduler) {
  // Shuffling watchers would take numbers from the model.
  if (!schedule_.shuffled || schedule_.observing) return players();

  if (shuffled_.use_count() != 1) shuffled_ = std::make_shared<std::vector<detail::AgentRun>>();
  selection().list_singly(*shuffled_);
  has_run_anyone_ = has_run_anyone_ || !shuffled_->empty();
  scheduler.random.shuffle(*shuffled_);
  return shuffled_;
}

std::vector<detail::AgentRun> Activator::singly(std::span<const detail::AgentRun> runs) {
  std::vector<detail::AgentRun> singles;
  for (const detail::AgentRun run : runs) {
    for (std::uint32_t index = 0; index < run.count; ++index) singles.push_back(run.single(index));
  }
  return singles;
}

std::string Activator::remark() const {
  if (schedule_.to >= 0 && schedule_.from > schedule_.to) {
    return fmt::format("An activator never ran, as its `from`, {}, is after its `to`, {}.",
                       Tick{schedule_.from}, Tick{schedule_.to});
  }
  if (has_run_anyone_ || !selection_ || !selection_->role().exists()) return "";
  const std::string start =
      fmt::format("An activator ran nobody in the role '{}'", selection_->role().name());
  if (schedule_.observing) return start + ": it is `observing`, and so runs only watchers.";
  return schedule_.frozen
             ? start + ": it is `frozen`, and was not updated once the role had players."
             : "";
}

void Activator::refuse(const detail::AgentType& type) const {
  throw std::logic_error(fmt::format(
      "{0} plays the role '{1}', whose activator has nothing for that type to do: list it, as in "
      "sim.activate<&A::step, &{0}::step>(role) or sim.activate<A, {0}>(role, action)",
      type.name, selection_ ? selection_->role().name() : ""));
}

}  // namespace lockstep
