#include <lockstep/engine/selection.hpp>

namespace lockstep::detail {

Selection::Selection(Role role, bool frozen, Side side) : role_(role), side_(side) {
  if (frozen) frozen_ = current();
}

void Selection::update() {
  if (frozen_) frozen_ = current();
}

Roster& Selection::roster() const {
  return side_ == Side::model ? role_.record().players : role_.record().watchers;
}

void Selection::collect(bool joined, std::vector<AgentRun>& runs) const {
  if (const AgentType* type = world().population.collect(roster().ids, joined, runs))
    role_.record().passed_over = type;
}

Snapshot Selection::current() const {
  Roster& roster = this->roster();
  if (!roster.runs) {
    std::vector<AgentRun> runs;
    collect(true, runs);
    roster.runs = std::make_shared<const std::vector<AgentRun>>(std::move(runs));
  }
  return roster.runs;
}

void Selection::list_singly(std::vector<AgentRun>& agents) const {
  if (!frozen_) return collect(false, agents);
  agents.clear();
  const Snapshot players = runs();
  for (const AgentRun run : *players) {
    for (std::uint32_t i = 0; i < run.count; ++i) agents.push_back(run.single(i));
  }
}

Snapshot Selection::runs() const {
  world().journal.gate.require_one_thread();
  if (!frozen_) return current();
  const Population& population = world().population;
  if (std::exchange(deaths_seen_, population.deaths()) != population.deaths()) {
    std::vector<AgentRun> survivors;
    for (const AgentRun run : *frozen_) {
      for (std::uint32_t i = 0; i < run.count; ++i) population.extend(survivors, run.address(i));
    }
    frozen_ = std::make_shared<const std::vector<AgentRun>>(std::move(survivors));
  }
  return frozen_;
}

}  // namespace lockstep::detail
