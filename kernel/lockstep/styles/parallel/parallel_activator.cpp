#include <lockstep/styles/parallel/parallel_activator.hpp>

namespace lockstep::detail {

ParallelActivator::ParallelActivator(Role role, Schedule schedule,
                                     std::vector<const AgentType*> changed_in_place)
    : Activator(role, schedule), changed_in_place_(std::move(changed_in_place)) {
  if (schedule.shuffled || schedule.observing) {
    throw std::invalid_argument("a parallel pass has no order to shuffle, and cannot observe");
  }
}

void ParallelActivator::execute(Self& /*scheduler*/) {
  World& world = selection().world();
  world.journal.gate.require_open();
  divide(players(), world.workers.count());
  world.changed_in_place = changed_in_place_;
  on_all_lanes(world, [&](Lane& lane) { run(world, lane); });
  if (std::ranges::count(changed_in_place_, nullptr) > 0) {
    on_all_lanes(world, [&](Lane& lane) { apply(world, lane.updates); });
  }
  for (const auto& lane : lanes_) apply(world, lane->messages);
  for (const auto& lane : lanes_) apply(world, lane->children);
  for (const auto& lane : lanes_) apply(world, lane->changes);
}

// Lanes follow each other in order of id, so how many there are makes no difference to the run.
void ParallelActivator::divide(const Snapshot& players, int threads) {
  constexpr std::size_t lanes_per_thread = 8;  // Enough to even out agents that take longer.
  if (players == divided_ && threads == divided_among_) return;
  divided_ = players;
  divided_among_ = threads;
  std::size_t agents = 0;
  for (const AgentRun run : *players) agents += run.count;
  lanes_.resize(threads == 1 ? 1 : std::clamp<std::size_t>(agents, 1, threads * lanes_per_thread));

  auto next = players->begin();
  AgentRun rest{};
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    if (!lanes_[i]) lanes_[i] = std::make_unique<Lane>();
    lanes_[i]->runs.clear();
    for (std::size_t room = (agents + i) / lanes_.size(); room > 0;) {
      if (rest.count == 0) rest = *next++;
      const auto taken = static_cast<std::uint32_t>(std::min<std::size_t>(room, rest.count));
      lanes_[i]->runs.push_back({rest.first, rest.slot, taken});
      rest = {rest.address(taken), rest.slot + taken, rest.count - taken};
      room -= taken;
    }
  }
}

void ParallelActivator::on_all_lanes(World& world, const std::function<void(Lane&)>& work) {
  const std::function<void(std::size_t)> job = [&](std::size_t index) {
    try {
      work(*lanes_[index]);
    } catch (...) {
      lanes_[index]->error = std::current_exception();
    }
  };
  world.journal.gate.closed(Gate::Closure::for_parallel_pass,
                            [&] { world.workers.run(lanes_.size(), job); });
  // The first lane's error is that of the lowest id, as on one thread.
  for (const auto& lane : lanes_) {
    if (lane->error) std::rethrow_exception(lane->error);
  }
}

void ParallelActivator::apply(World& world, Effects& effects) {
  for (const auto& effect : effects.all()) {
    world.act_as(effect.author, effect.slot,
                 [&](const RunningAgent& author) { effect.apply(effect.function, author); });
  }
  effects.clear();
}

}  // namespace lockstep::detail
