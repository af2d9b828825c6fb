// Where agents live: by type, in chunks that never move, with a directory from address to slot.
#pragma once

#include <array>
#include <limits>
#include <lockstep/core/id_set.hpp>
#include <lockstep/core/sparse_vector.hpp>
#include <lockstep/world/agents/agent_type.hpp>
#include <lockstep/world/agents/occupancy.hpp>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace lockstep::detail {

/// The agents of 1,024 consecutive slots, and what the kernel keeps for each.
class Chunk {
 public:
  static constexpr std::uint32_t size = Hasher::capacity;

  Chunk(const AgentType& type, std::size_t type_index);
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk();

  void* agent(Slot slot) { return agents_ + ((slot % size) * type.size); }
  [[nodiscard]] const void* agent(Slot slot) const { return agents_ + ((slot % size) * type.size); }
  template <class T>
  T& agent(Slot slot) {
    return reinterpret_cast<T*>(agents_)[slot % size];
  }
  template <class T>
  [[nodiscard]] const T& agent(Slot slot) const {
    return reinterpret_cast<const T*>(agents_)[slot % size];
  }
  SlotState& state(Slot slot) { return states_[slot % size]; }
  [[nodiscard]] Life life(Slot slot) const { return states_[slot % size].life; }
  Random& random(Slot slot) { return streams_[slot % size]; }

  const AgentType& type;
  const std::size_t type_index;  ///< Into Population::types().
  bool has_dead = false;         ///< Lets a pass skip the check of each agent's life.

 private:
  std::byte* agents_;
  std::array<SlotState, size> states_{};
  std::array<Random, size> streams_;
};

class Population {
 public:
  static constexpr std::int64_t most_agents = 2'000'000'000;  ///< Alive at once.

  explicit Population(std::uint64_t seed) : seed_(seed) {}

  /// Makes the type known, and returns its index in types().
  std::size_t declare(const AgentType& type) {
    const auto known = std::ranges::find(types_, &type);
    return known != types_.end() ? known - types_.begin() : add_type(type);
  }

  [[nodiscard]] const std::vector<const AgentType*>& types() const { return types_; }

  /// Memory for the type's next agent, to be constructed before `settle` is called.
  void* vacancy(std::size_t type_index) {
    const std::vector<Slot>& vacant = vacant_[type_index];
    if (vacant.empty()) [[unlikely]]
      add_chunk(type_index);
    return chunk(vacant.back()).agent(vacant.back());
  }

  Slot settle(std::size_t type_index, Address address, std::string_view name);

  /// The agent stops being found at once, but its code may be running: `reap` destroys it.
  void remove(Address address);
  void reap();

  [[nodiscard]] Slot find(Address address) const {
    const std::size_t at = pages_.position(page_of(address));
    if (!pages_.holds(at, page_of(address))) return no_slot;
    return pages_[at].value->slots[line_of(address)];
  }

  Chunk& chunk(Slot slot) { return *chunks_[slot / Chunk::size]; }
  [[nodiscard]] const Chunk& chunk(Slot slot) const { return *chunks_[slot / Chunk::size]; }

  [[nodiscard]] Life life_at(Slot slot) const { return chunk(slot).life(slot); }

  // For queries, which reach many agents and need nothing else of their chunks.
  [[nodiscard]] const AgentType* type_at(Slot slot) const {
    return shortcuts_[slot / Chunk::size].type;
  }
  template <class T>
  [[nodiscard]] const T& agent(Slot slot) const {
    return static_cast<const T*>(shortcuts_[slot / Chunk::size].agents)[slot % Chunk::size];
  }

  [[nodiscard]] std::string_view name(Address address) const;
  [[nodiscard]] std::uint64_t deaths() const { return deaths_; }

  /// Adds a live, referenceable agent to runs that end with a lower id. Ignores any other.
  void extend(std::vector<AgentRun>& runs, Address address) const;

  /// Replaces the runs with these live agents, as far as they are referenceable. Neighbours are
  /// `joined` into longer runs, or each stays by itself. Returns a type that it left out, or null.
  const AgentType* collect(const IdSet& ids, bool joined, std::vector<AgentRun>& runs) const;

  /// The model's live agents, in order of id.
  [[nodiscard]] const std::vector<AgentRun>& everyone() const;

 private:
  struct Page {
    std::array<Slot, 1024> slots;
    std::uint32_t used = 0;
  };

  struct Shortcut {
    const void* agents;
    const AgentType* type;
  };

  static std::int64_t page_of(Address address) { return address.id >> 10; }
  static std::size_t line_of(Address address) { return address.id & 1023; }

  Page& page_for(Address address);
  std::size_t add_type(const AgentType& type);
  void add_chunk(std::size_t type_index);

  std::uint64_t seed_;
  std::vector<const AgentType*> types_;
  std::vector<std::vector<Slot>> vacant_;  // By type.
  std::vector<std::unique_ptr<Chunk>> chunks_;
  std::vector<Shortcut> shortcuts_;  // By chunk.
  SparseVector<std::unique_ptr<Page>> pages_;
  std::unordered_map<std::int64_t, std::string> names_;
  std::vector<Slot> dead_;
  std::uint64_t deaths_ = 0;
  std::size_t emptied_pages_ = 0;
  bool has_unreachable_types_ = false;
  mutable std::vector<AgentRun> everyone_;
  mutable bool everyone_is_stale_ = false;
};

}  // namespace lockstep::detail
