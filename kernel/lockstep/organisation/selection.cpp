#include <lockstep/organisation/selection.hpp>
#include <lockstep/simulation.hpp>

namespace lockstep {

Selection::Selection(Role role, bool frozen, Side side) : role_(role), side_(side) {
  if (frozen) frozen_ = current();
}

void Selection::update() {
  if (frozen_) frozen_ = current();
}

Snapshot Selection::current() const {
  Roster& roster = side_ == Side::model ? role_.record().players : role_.record().watchers;
  if (!roster.runs) {
    const Population& population = sim().population();
    std::vector<AgentRun> runs;
    roster.ids.for_each([&](std::int64_t id) { population.extend(runs, {id}); });
    roster.runs = std::make_shared<const std::vector<AgentRun>>(std::move(runs));
  }
  return roster.runs;
}

Snapshot Selection::runs() const {
  sim().require_sole_access();
  if (!frozen_) return current();
  const Population& population = sim().population();
  if (std::exchange(deaths_seen_, population.deaths()) != population.deaths()) {
    std::vector<AgentRun> survivors;
    for (const AgentRun run : *frozen_) {
      for (std::uint32_t i = 0; i < run.count; ++i) population.extend(survivors, run.address(i));
    }
    frozen_ = std::make_shared<const std::vector<AgentRun>>(std::move(survivors));
  }
  return frozen_;
}

}  // namespace lockstep
