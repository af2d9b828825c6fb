#include <lockstep/styles/spaces/crowded_cells.hpp>

namespace lockstep::detail {

void CrowdedCells::Crowd::add(Slot slot, const AgentType* type) {
  arrivals[nullptr].insert(next);
  arrivals[type].insert(next);
  slots.emplace(next, slot);
  numbers.emplace(slot, next++);
}

Slot CrowdedCells::Crowd::pick(const AgentType* type, Random& random) const {
  const auto found = arrivals.find(type);
  if (found == arrivals.end() || found->second.empty()) return no_slot;
  const IdSet& all = found->second;
  return slots.at(all.nth(all.size() - 1 - random.below(all.size())));
}

Slot CrowdedCells::pick(std::uint32_t cell, const AgentType* type, Random& random,
                        const std::function<Members()>& list) const {
  if (const std::shared_lock lock(mutex_); crowds_.contains(cell))
    return crowds_.at(cell).pick(type, random);
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = crowds_.try_emplace(cell);
  if (is_new) {
    const Members members = list();
    for (auto one = members.rbegin(); one != members.rend(); ++one)
      entry->second.add(one->first, one->second);
  }
  return entry->second.pick(type, random);
}

void CrowdedCells::add(std::uint32_t cell, Slot slot, const AgentType* type) {
  if (const auto entry = crowds_.find(cell); entry != crowds_.end()) entry->second.add(slot, type);
}

void CrowdedCells::remove(std::uint32_t cell, Slot slot, const AgentType* type) {
  const auto entry = crowds_.find(cell);
  if (entry == crowds_.end()) return;
  Crowd& crowd = entry->second;
  const std::int64_t number = crowd.numbers.extract(slot).mapped();
  crowd.slots.erase(number);
  crowd.arrivals[nullptr].erase(number);
  crowd.arrivals[type].erase(number);
  // Well below `least`, so that making the index again takes constant time a move.
  if (crowd.slots.size() < least / 2) crowds_.erase(entry);
}

}  // namespace lockstep::detail
