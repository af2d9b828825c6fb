// Agents on a rectangle of cells. Each cell has a list of its agents, the latest arrival first.
#pragma once

#include <array>
#include <lockstep/styles/spaces/lattice.hpp>
#include <lockstep/styles/spaces/space.hpp>
#include <optional>

namespace lockstep {

class Grid final : public detail::Space {
 public:
  struct Options {
    int width = 0;
    int height = 0;
    bool torus = false;
    bool shared = false;  ///< Whether a cell can hold many agents.
  };

  struct Neighbour {
    Address address;
    Cell cell;
  };

  Grid(Origin origin, Options options);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] Cell cell_of(detail::AgentRef agent) const {
    return positions_[member(agent)].cell;
  }
  [[nodiscard]] bool empty(Cell cell) const { return first_in(lattice_.wrap(cell)) == none; }
  [[nodiscard]] std::size_t empty_cells() const { return lattice_.size() - taken_cells_; }

  /// Puts an agent on the grid. It is an error if the cell has no room.
  void place(detail::MovedAgent agent, Cell cell);

  /// Moves an agent that is on the grid, unless it is dead or the cell has no room.
  bool move(detail::MovedAgent agent, Cell cell) {
    const detail::Slot slot = agent.slot = slot_of(agent);
    if (slot == detail::no_slot) return false;
    member(agent);
    cell = lattice_.wrap(cell);
    if (!shared_ && first_in(cell) != none) return first_in(cell) == slot;
    touch();
    unlink(slot);
    link(slot, cell);
    return true;
  }

  /// Takes effect after the pass, so the lowest id wins a contested cell.
  void move(detail::Deferring auto& self, Cell cell) const {
    detail::defer(
        self, *this, [](Grid& grid, auto& me, Cell to) { grid.move(me, to); }, lattice_.wrap(cell));
  }

  /// Each as likely, in constant time. It is an InputError if there is none.
  [[nodiscard]] Cell random_empty_cell(Random& random) const;

  /// One of the other cells in reach of the agent, taken or not.
  [[nodiscard, gnu::always_inline]] Cell random_cell_near(detail::AgentRef agent, Random& random,
                                                          Reach reach = {}) const {
    return lattice_.random_cell_near(cell_of(agent), random, reach);
  }

  /// Calls `visit(agent)` or `visit(agent, neighbour)` for each T within reach of a cell, or
  /// `visit(neighbour)` for all agents if no type is given. Cells come in the lattice's order.
  template <class T = detail::AnyAgent>
  [[gnu::always_inline]] void for_each_near(Cell centre, Reach reach, auto&& visit) const {
    search<T>(lattice_.wrap(centre), reach, none, visit);
  }

  /// The same around an agent, without itself.
  template <class T = detail::AnyAgent>
  [[gnu::always_inline]] void for_each_neighbour(detail::AgentRef agent, Reach reach,
                                                 auto&& visit) const {
    const detail::Slot slot = member(agent);
    search<T>(positions_[slot].cell, reach, slot, visit);
  }

  /// One of the agents in a cell, each as likely.
  template <class T = detail::AnyAgent>
  [[nodiscard]] std::optional<Address> random_agent(Cell cell, Random& random) const {
    const Finder<T> finder(*this);
    const detail::Slot first = first_in(lattice_.wrap(cell));
    std::array<detail::Slot, 16> found;  // The first few, which spares most cells a second walk.
    std::size_t count = 0;
    for (detail::Slot slot = first; slot != none; slot = positions_[slot].next) {
      found[std::min(count, found.size() - 1)] = slot;
      count += finder.wants(slot) ? 1 : 0;
    }
    if (count == 0) return std::nullopt;
    std::uint64_t skip = random.below(count);
    if (skip < found.size() - 1) return address_of(found[skip]);
    for (detail::Slot slot = first;; slot = positions_[slot].next) {
      if (finder.wants(slot) && skip-- == 0) return address_of(slot);
    }
  }

  /// A pass calls this for agents whose turns are coming, so that their cells are in the cache.
  [[gnu::always_inline]] void prefetch(detail::Slot later, detail::Slot sooner) const {
    if (std::max(later, sooner) >= positions_.size()) return;
    __builtin_prefetch(&positions_[later]);
    prefetch_member(later);
    const Cell cell = positions_[sooner].cell;
    for (const int y :
         {std::max(cell.y - 1, 0), cell.y, std::min(cell.y + 1, lattice_.height - 1)}) {
      __builtin_prefetch(&firsts_[lattice_.index({cell.x, y})]);
    }
  }

  void set_attribute(std::size_t index, Address agent, double value) override;

 private:
  // The outside world is on no grid, so its slot can end a list, and its position is scratch space.
  static constexpr detail::Slot none = detail::outside_slot;

  struct Position {
    Cell cell;
    detail::Slot next = none;
    detail::Slot previous = none;
  };

  [[nodiscard]] detail::Slot first_in(Cell cell) const { return firsts_[lattice_.index(cell)]; }

  // Whether a cell is taken cannot be predicted, so these and the search count and do not branch.
  void link(detail::Slot slot, Cell cell) {
    const detail::Slot next = std::exchange(firsts_[lattice_.index(cell)], slot);
    positions_[slot] = {cell, next, none};
    positions_[next].previous = slot;
    taken_cells_ += next == none ? 1 : 0;
    if (taken_cells_ > crowded_above_) [[unlikely]]
      note_taken(cell);
  }

  void unlink(detail::Slot slot) {
    const Position position = positions_[slot];
    detail::Slot& first = firsts_[lattice_.index(position.cell)];
    *std::array{&positions_[position.previous].next, &first}[position.previous == none ? 1 : 0] =
        position.next;
    positions_[position.next].previous = position.previous;
    taken_cells_ -= (position.previous | position.next) == none ? 1 : 0;
    if (crowded_above_ == 0) [[unlikely]]
      note_left(position.cell);
  }

  template <class T>
  [[gnu::always_inline]] void search(Cell centre, Reach reach, detail::Slot skipped,
                                     auto& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    std::array<detail::Slot, 64> lists;
    std::size_t count = 0;
    const auto visit_lists = [&]() __attribute__((always_inline)) {
      for (detail::Slot slot : std::span(lists).first(std::exchange(count, 0))) {
        do {
          if (slot != skipped)
            finder.show(slot, Neighbour{address_of(slot), positions_[slot].cell}, visit);
        } while (shared_ && (slot = positions_[slot].next) != none);
      }
    };
    const detail::Slot alone = shared_ ? none : skipped;
    const auto gather = [&](detail::Slot first) __attribute__((always_inline)) {
      lists[count] = first;
      count += static_cast<std::size_t>(first != none) & static_cast<std::size_t>(first != alone);
    };
    // The commonest query of all needs no loops.
    if (reach.radius == 1 && reach.diagonals && lattice_.contains(centre + Cell{-1, -1}) &&
        lattice_.contains(centre + Cell{1, 1})) {
      const detail::Slot* row = &firsts_[lattice_.index(centre + Cell{-1, -1})];
      for (const detail::Slot* left :
           {row, row + lattice_.width, row + lattice_.width + lattice_.width}) {
        for (const detail::Slot first : std::span(left, 3)) gather(first);
      }
    } else {
      lattice_.for_each_box(
          centre, reach, [&](Cell corner, int wide, int tall) __attribute__((always_inline)) {
            for (int y = 0; y < tall; ++y) {
              for (const detail::Slot first :
                   std::span(&firsts_[lattice_.index(corner + Cell{0, y})], wide)) {
                gather(first);
                if (count == lists.size()) [[unlikely]]
                  visit_lists();
              }
            }
          });
    }
    visit_lists();
  }

  void note_taken(Cell cell);
  void note_left(Cell cell);
  [[nodiscard]] double attribute(std::size_t index, detail::Slot slot) const override;
  void evict(detail::Slot slot) override { unlink(slot); }

  Lattice lattice_;
  bool shared_;
  std::vector<detail::Slot> firsts_;             // By cell.
  std::vector<Position> positions_{Position{}};  // By slot.
  std::size_t taken_cells_ = 0;

  // Trying cells at random soon finds an empty one, so only a crowded grid keeps a list of them.
  std::size_t crowded_above_;  // 0 while it does.
  std::vector<std::uint32_t> vacancies_;
  std::vector<std::uint32_t> vacancy_ranks_;  // By cell: where it is in that list.
};

}  // namespace lockstep
