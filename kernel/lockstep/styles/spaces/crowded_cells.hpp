// Finds the n-th agent of a crowded cell without walking the cell's list. A cell gets an index when
// a query first meets it crowded. The index gives what the walk would, so it changes no result.
#pragma once

#include <functional>
#include <lockstep/core/id_set.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <lockstep/world/agents/agent_type.hpp>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace lockstep::detail {

class CrowdedCells {
 public:
  /// A list of up to this many is quicker to walk.
  static constexpr std::size_t least = 32;

  /// The latest arrival first.
  using Members = std::vector<std::pair<Slot, const AgentType*>>;

  /// One of a cell's agents of a type, or of any if that is null; no_slot if there is none. Several
  /// threads may ask at once.
  Slot pick(std::uint32_t cell, const AgentType* type, Random& random,
            const std::function<Members()>& list) const;

  /// If it is, each change to any cell must be told.
  [[nodiscard]] bool is_in_use() const { return !crowds_.empty(); }
  void add(std::uint32_t cell, Slot slot, const AgentType* type);
  void remove(std::uint32_t cell, Slot slot, const AgentType* type);

 private:
  // Arrivals are numbered as they come.
  struct Crowd {
    void add(Slot slot, const AgentType* type);
    Slot pick(const AgentType* type, Random& random) const;

    std::map<const AgentType*, IdSet> arrivals;  // By type, and all under null.
    std::unordered_map<std::int64_t, Slot> slots;
    std::unordered_map<Slot, std::int64_t> numbers;
    std::int64_t next = 0;
  };

  mutable std::shared_mutex mutex_;
  mutable std::unordered_map<std::uint32_t, Crowd> crowds_;  // By cell.
};

}  // namespace lockstep::detail
