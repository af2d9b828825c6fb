// Agents on a rectangle of cells. Each cell has a list of its agents, the latest arrival first.
#pragma once

#include <array>
#include <lockstep/spaces/lattice.hpp>
#include <lockstep/spaces/space.hpp>
#include <optional>

namespace lockstep {

class Grid final : public Space {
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
  [[nodiscard]] Cell cell_of(Who agent) const { return stands_[member(agent)].cell; }
  [[nodiscard]] bool empty(Cell cell) const { return first_in(lattice_.wrap(cell)) == none; }
  [[nodiscard]] std::size_t empty_cells() const { return lattice_.size() - taken_cells_; }

  /// Puts an agent on the grid. It is an error if the cell has no room.
  void place(Whom agent, Cell cell);

  /// Moves an agent that is on the grid, unless it is dead or the cell has no room.
  bool move(Whom agent, Cell cell) {
    const Slot slot = agent.slot = slot_of(agent);
    if (slot == no_slot) return false;
    member(agent);
    cell = lattice_.wrap(cell);
    if (!shared_ && first_in(cell) != none) return first_in(cell) == slot;
    touch();
    unlink(slot);
    link(slot, cell);
    return true;
  }

  /// Takes effect after the pass, so the lowest id wins a contested cell.
  void move(ParallelSelf& self, Cell cell) const {
    self.later([grid = const_cast<Grid*>(this), to = lattice_.wrap(cell)](Self& mover) {
      grid->move(mover, to);
    });
  }

  /// Each as likely, in constant time. It is an InputError if there is none.
  [[nodiscard]] Cell random_empty_cell(Random& random) const;

  /// One of the other cells in reach of the agent, taken or not.
  [[nodiscard, gnu::always_inline]] Cell random_cell_near(Who agent, Random& random,
                                                          Reach reach = {}) const {
    return lattice_.random_cell_near(cell_of(agent), random, reach);
  }

  /// Calls `visit(agent)` or `visit(agent, neighbour)` for each T within reach of a cell, or
  /// `visit(neighbour)` for all agents if no type is given. Cells come in the lattice's order.
  template <class T = AnyAgent>
  [[gnu::always_inline]] void for_each_near(Cell centre, Reach reach, auto&& visit) const {
    search<T>(lattice_.wrap(centre), reach, none, visit);
  }

  /// The same around an agent, without itself.
  template <class T = AnyAgent>
  [[gnu::always_inline]] void for_each_neighbour(Who agent, Reach reach, auto&& visit) const {
    const Slot slot = member(agent);
    search<T>(stands_[slot].cell, reach, slot, visit);
  }

  /// One of the agents in a cell, each as likely.
  template <class T = AnyAgent>
  [[nodiscard]] std::optional<Address> random_agent(Cell cell, Random& random) const {
    const Finder<T> finder(*this);
    const Slot first = first_in(lattice_.wrap(cell));
    std::array<Slot, 16> found;  // The first few, which spares most cells a second walk.
    std::size_t count = 0;
    for (Slot slot = first; slot != none; slot = stands_[slot].next) {
      found[std::min(count, found.size() - 1)] = slot;
      count += finder.wants(slot) ? 1 : 0;
    }
    if (count == 0) return std::nullopt;
    std::uint64_t skip = random.below(count);
    if (skip < found.size() - 1) return address_of(found[skip]);
    for (Slot slot = first;; slot = stands_[slot].next) {
      if (finder.wants(slot) && skip-- == 0) return address_of(slot);
    }
  }

  /// A pass calls this for agents whose turns are coming, so that their cells are in the cache.
  [[gnu::always_inline]] void prefetch(Slot later, Slot sooner) const {
    if (std::max(later, sooner) >= stands_.size()) return;
    __builtin_prefetch(&stands_[later]);
    prefetch_member(later);
    const Cell cell = stands_[sooner].cell;
    for (const int y :
         {std::max(cell.y - 1, 0), cell.y, std::min(cell.y + 1, lattice_.height - 1)}) {
      __builtin_prefetch(&firsts_[lattice_.index({cell.x, y})]);
    }
  }

  void set_attribute(std::size_t index, Address agent, double value) override;

 private:
  // The outside world is on no grid, so its slot can end a list, and its stand is scratch space.
  static constexpr Slot none = outside_slot;

  struct Stand {
    Cell cell;
    Slot next = none;
    Slot previous = none;
  };

  [[nodiscard]] Slot first_in(Cell cell) const { return firsts_[lattice_.index(cell)]; }

  // Whether a cell is taken cannot be predicted, so these and the search count and do not branch.
  void link(Slot slot, Cell cell) {
    const Slot next = std::exchange(firsts_[lattice_.index(cell)], slot);
    stands_[slot] = {cell, next, none};
    stands_[next].previous = slot;
    taken_cells_ += next == none ? 1 : 0;
    if (taken_cells_ > crowded_above_) [[unlikely]]
      note_taken(cell);
  }

  void unlink(Slot slot) {
    const Stand stand = stands_[slot];
    Slot& first = firsts_[lattice_.index(stand.cell)];
    *std::array{&stands_[stand.previous].next, &first}[stand.previous == none ? 1 : 0] = stand.next;
    stands_[stand.next].previous = stand.previous;
    taken_cells_ -= (stand.previous | stand.next) == none ? 1 : 0;
    if (crowded_above_ == 0) [[unlikely]]
      note_left(stand.cell);
  }

  template <class T>
  [[gnu::always_inline]] void search(Cell centre, Reach reach, Slot skipped, auto& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    std::array<Slot, 64> lists;
    std::size_t count = 0;
    const auto visit_lists = [&]() __attribute__((always_inline)) {
      for (Slot slot : std::span(lists).first(std::exchange(count, 0))) {
        do {
          if (slot != skipped)
            finder.show(slot, Neighbour{address_of(slot), stands_[slot].cell}, visit);
        } while (shared_ && (slot = stands_[slot].next) != none);
      }
    };
    const Slot alone = shared_ ? none : skipped;
    const auto gather = [&](Slot first) __attribute__((always_inline)) {
      lists[count] = first;
      count += static_cast<std::size_t>(first != none) & static_cast<std::size_t>(first != alone);
    };
    // The commonest query of all needs no loops.
    if (reach.radius == 1 && reach.diagonals && lattice_.contains(centre + Cell{-1, -1}) &&
        lattice_.contains(centre + Cell{1, 1})) {
      const Slot* row = &firsts_[lattice_.index(centre + Cell{-1, -1})];
      for (const Slot* left : {row, row + lattice_.width, row + lattice_.width + lattice_.width}) {
        for (const Slot first : std::span(left, 3)) gather(first);
      }
    } else {
      lattice_.for_each_box(
          centre, reach, [&](Cell corner, int wide, int tall) __attribute__((always_inline)) {
            for (int y = 0; y < tall; ++y) {
              for (const Slot first :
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
  [[nodiscard]] double attribute(std::size_t index, Slot slot) const override;
  void evict(Slot slot) override { unlink(slot); }

  Lattice lattice_;
  bool shared_;
  std::vector<Slot> firsts_;            // By cell.
  std::vector<Stand> stands_{Stand{}};  // By slot.
  std::size_t taken_cells_ = 0;

  // Trying cells at random soon finds an empty one, so only a crowded grid keeps a list of them.
  std::size_t crowded_above_;  // 0 while it does.
  std::vector<std::uint32_t> vacancies_;
  std::vector<std::uint32_t> vacancy_ranks_;  // By cell: where it is in that list.
};

}  // namespace lockstep
