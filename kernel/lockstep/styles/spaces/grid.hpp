// Agents on a rectangle of cells. Each cell has a list of its agents, the latest arrival first.
#pragma once

#include <array>
#include <lockstep/styles/spaces/crowded_cells.hpp>
#include <lockstep/styles/spaces/lattice.hpp>
#include <lockstep/styles/spaces/neighbour_queries.hpp>
#include <optional>

namespace lockstep {

namespace detail {

struct GridNeighbour {
  Address address;
  Cell cell;
};

}  // namespace detail

class Grid final : public detail::Space,
                   public detail::NearestQueries<Grid, Reach, detail::GridNeighbour> {
 public:
  struct Options {
    int width = 0;
    int height = 0;
    bool torus = false;
    bool shared = false;  ///< Whether a cell can hold many agents.
  };

  using Neighbour = detail::GridNeighbour;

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

  /// Moves it to another cell in reach that has room, each as likely. Returns where it is then.
  [[gnu::always_inline]] Cell random_step(const detail::SelfBase& self, Reach reach = {}) {
    const detail::AgentRef agent = self;
    if (agent.slot == detail::no_slot) refuse_stranger(agent.address);
    const Cell from = cell_of(agent);
    const Cell to = shared_ ? lattice_.random_cell_near(from, self.random, reach)
                            : empty_cell_near(from, self.random, reach).value_or(from);
    move(detail::MovedAgent(agent.address, agent.slot), to);
    return to;
  }

  /// Moves it to a random empty cell anywhere, and says whether there was one.
  bool move_to_empty(const detail::SelfBase& self) {
    return empty_cells() > 0 && move(self, random_empty_cell(self.random));
  }

  /// These take effect after the pass.
  void random_step(detail::Deferring auto& self, Reach reach = {}) const {
    detail::defer(self, *this, [=](Grid& grid, auto& me) {
      if (me.alive()) grid.random_step(me, reach);
    });
  }
  void move_to_empty(detail::Deferring auto& self) const {
    detail::defer(self, *this, [](Grid& grid, auto& me) { grid.move_to_empty(me); });
  }

  /// The cell with the highest `score(cell)`, among the agent's own and those in reach that have
  /// room. A tie is decided at random.
  [[nodiscard, gnu::always_inline]] Cell best_cell(detail::AgentRef agent, Reach reach,
                                                   Random& random, auto&& score) const {
    const Cell own = cell_of(agent);
    boost::container::small_vector<Cell, 64> best;
    const auto at_home = score(own);
    auto highest = at_home;
    lattice_.for_each_cell(own, reach, [&](Cell cell) __attribute__((always_inline)) {
      if (!shared_ && first_in(cell) != none && cell != own) return;
      const auto value = cell == own ? at_home : score(cell);
      if (!std::equal_to()(value, value))
        throw std::invalid_argument("the score of a cell cannot be NaN");
      if (value < highest) return;
      if (highest < value) best.clear();
      highest = value;
      best.push_back(cell);
    });
    return best.size() > 1 ? random.pick(best) : best.front();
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
    cell = lattice_.wrap(cell);
    std::array<detail::Slot, detail::CrowdedCells::least> found;
    std::size_t count = 0;
    std::size_t seen = 0;
    for (detail::Slot slot = first_in(cell); slot != none; slot = positions_[slot].next) {
      if (++seen > found.size()) [[unlikely]]
        return random_agent_in_crowd(cell, finder.type(), random);
      found[count] = slot;
      count += finder.wants(slot) ? 1 : 0;
    }
    return count == 0 ? std::nullopt : std::optional(address_of(found[random.below(count)]));
  }

  using NeighbourQueries::count_neighbours;

  /// The commonest count needs no list of the neighbours, and so no branch for each.
  template <class Named = void, class Member, class Owner>
  [[nodiscard, gnu::always_inline]] int count_neighbours(detail::AgentRef agent, Reach reach,
                                                         Member Owner::* field,
                                                         const auto& value) const {
    using T = detail::NamedOr<Named, Owner>;
    const detail::Slot own = member(agent);
    const Finder<T> finder(*this);
    finder.require_steady();
    const detail::Population& population = world().population;
    const auto matches = [&](detail::Slot slot) {
      return detail::equal(population.agent<T>(slot).*field, value);
    };
    int count = 0;
    const auto add = [&](detail::Slot first) __attribute__((always_inline)) {
      const detail::Slot empty = detail::Slot{0} - detail::Slot{first == none};
      count += int{matches(first | (own & empty))} & int{first != none};
    };
    if (!shared_ && holds_only(finder.type()) &&
        for_each_first_inside(positions_[own].cell, reach, add))
      return count - int{matches(own)};
    return NeighbourQueries::count_neighbours<T>(agent, reach, field, value);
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
  [[nodiscard]] bool has_room_for_child(detail::Slot parent) const override;
  void place_child(detail::Slot parent, Address child, detail::Slot slot, Random& random) override;

 private:
  friend NearestQueries;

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
    if (crowds_.is_in_use()) [[unlikely]]
      crowds_.add(lattice_.index(cell), slot, world().population.type_at(slot));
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
    if (crowds_.is_in_use()) [[unlikely]]
      crowds_.remove(lattice_.index(position.cell), slot, world().population.type_at(slot));
  }

  // The commonest queries need no loops: a small square that lies within the edges. False for
  // others.
  [[gnu::always_inline]] bool for_each_first_inside(Cell centre, Reach reach, auto& visit) const {
    const auto square = [&]<int Radius>() __attribute__((always_inline)) {
      const Cell corner = centre + Cell{-Radius, -Radius};
      if (!lattice_.contains(corner) || !lattice_.contains(centre + Cell{Radius, Radius}))
        return false;
      const detail::Slot* row = &firsts_[lattice_.index(corner)];
#pragma GCC unroll 5
      for (int y = 0; y <= 2 * Radius; ++y) {
#pragma GCC unroll 5
        for (int x = 0; x <= 2 * Radius; ++x) visit(row[(std::ptrdiff_t{y} * lattice_.width) + x]);
      }
      return true;
    };
    if (!reach.diagonals) return false;
    return reach.radius == 1 ? square.template operator()<1>()
                             : reach.radius == 2 && square.template operator()<2>();
  }

  template <class T>
  [[gnu::always_inline]] void search(Cell centre, Reach reach, detail::Slot skipped,
                                     auto& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    std::array<detail::Slot, 64> lists;
    std::size_t count = 0;
    const auto visit_lists = [&]() __attribute__((always_inline)) {
      const auto show = [&](detail::Slot slot) __attribute__((always_inline)) {
        finder.show(slot, Neighbour{address_of(slot), positions_[slot].cell}, visit);
      };
      const auto firsts = std::span(lists).first(std::exchange(count, 0));
      if (!shared_) {
        for (const detail::Slot slot : firsts) show(slot);
        return;
      }
      for (const detail::Slot first : firsts) {
        for (detail::Slot slot = first; slot != none; slot = positions_[slot].next) {
          if (slot != skipped) show(slot);
        }
      }
    };
    const detail::Slot alone = shared_ ? none : skipped;
    const auto gather = [&](detail::Slot first) __attribute__((always_inline)) {
      lists[count] = first;
      count += static_cast<std::size_t>(first != none) & static_cast<std::size_t>(first != alone);
    };
    if (!for_each_first_inside(centre, reach, gather)) {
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

  static double first_radius(detail::AgentRef /*agent*/) { return 1.5; }
  [[nodiscard]] double widest_radius() const { return 1.0 * lattice_.width + lattice_.height; }
  static Reach range_of(double radius) { return static_cast<int>(radius); }
  [[nodiscard]] auto squared_distance_from(detail::AgentRef agent) const {
    return [this, own = cell_of(agent)](const Neighbour& other) {
      return lattice_.squared_distance(own, other.cell);
    };
  }

  [[nodiscard]] std::optional<Cell> empty_cell_near(Cell centre, Random& random, Reach reach) const;
  [[nodiscard]] std::optional<Address> random_agent_in_crowd(Cell cell,
                                                             const detail::AgentType* type,
                                                             Random& random) const;
  void place_at_random(detail::AgentRef agent, Random& random) override;
  void note_taken(Cell cell);
  void note_left(Cell cell);
  [[nodiscard]] double attribute(std::size_t index, detail::Slot slot) const override;
  void evict(detail::Slot slot) override { unlink(slot); }

  Lattice lattice_;
  bool shared_;
  std::vector<detail::Slot> firsts_;             // By cell.
  std::vector<Position> positions_{Position{}};  // By slot.
  std::size_t taken_cells_ = 0;
  detail::CrowdedCells crowds_;

  // Trying cells at random soon finds an empty one, so only a crowded grid keeps a list of them.
  std::size_t crowded_above_;  // 0 while it does.
  std::vector<std::uint32_t> vacancies_;
  std::vector<std::uint32_t> vacancy_ranks_;  // By cell: where it is in that list.
};

}  // namespace lockstep
