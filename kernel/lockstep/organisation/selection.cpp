#include <lockstep/organisation/selection.hpp>
#include <lockstep/simulation.hpp>

namespace lockstep {

Selection::Selection(Role role, bool frozen, Side side) : role_(role), side_(side) {
  if (frozen) frozen_ = current();
}

void Selection::update() {
  if (frozen_) frozen_ = current();
}

Roster& Selection::roster() const {
  return side_ == Side::model ? role_.record().players : role_.record().watchers;
}

Snapshot Selection::current() const {
  Roster& roster = this->roster();
  if (!roster.runs) {
    std::vector<AgentRun> runs;
    sim().population().collect(roster.ids, true, runs);
    roster.runs = std::make_shared<const std::vector<AgentRun>>(std::move(runs));
  }
  return roster.runs;
}

void Selection::list_singly(std::vector<AgentRun>& agents) const {
  if (!frozen_) return sim().population().collect(roster().ids, false, agents);
  agents.clear();
  const Snapshot players = runs();
  for (const AgentRun run : *players) {
    for (std::uint32_t i = 0; i < run.count; ++i) agents.push_back(run.single(i));
  }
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
