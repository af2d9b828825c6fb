#include <fmt/core.h>

#include <lockstep/styles/spaces/grid.hpp>

namespace lockstep {
namespace {

constexpr std::uint32_t unlisted = std::numeric_limits<std::uint32_t>::max();

std::size_t crowding_of(const Lattice& lattice) { return lattice.size() - (lattice.size() / 8); }

}  // namespace

Grid::Grid(Origin origin, Options options)
    : detail::Space(std::move(origin), {{"x", ValueType::integer}, {"y", ValueType::integer}}),
      lattice_(Lattice{options.width, options.height, options.torus}.checked(name())),
      shared_(options.shared),
      firsts_(lattice_.size(), none),
      crowded_above_(crowding_of(lattice_)) {}

void Grid::place(detail::MovedAgent agent, Cell cell) {
  const detail::Slot slot = slot_of(agent);
  if (slot == detail::no_slot) return;
  cell = lattice_.wrap(cell);
  if (!shared_ && first_in(cell) != none && first_in(cell) != slot) {
    throw std::logic_error(
        fmt::format("cannot place agent {} in ({}, {}) of '{}', which holds one agent a cell: "
                    "agent {} is there",
                    agent.address.id, cell.x, cell.y, name(), address_of(first_in(cell)).id));
  }
  touch();
  holds(slot) ? unlink(slot) : admit(agent.address, slot, positions_);
  link(slot, cell);
}

Cell Grid::random_empty_cell(Random& random) const {
  if (empty_cells() == 0) {
    throw InputError(fmt::format("'{}' has no empty cell: all {} of its {} by {} cells are taken",
                                 name(), lattice_.size(), lattice_.width, lattice_.height));
  }
  if (crowded_above_ == 0) return lattice_.cell(random.pick(vacancies_));
  while (true) {
    const auto index = static_cast<std::uint32_t>(random.below(firsts_.size()));
    if (firsts_[index] == none) return lattice_.cell(index);
  }
}

std::optional<Cell> Grid::empty_cell_near(Cell centre, Random& random, Reach reach) const {
  boost::container::small_vector<Cell, 64> cells;
  lattice_.for_each_cell(centre, reach, [&](Cell cell) {
    if (first_in(cell) == none) cells.push_back(cell);
  });
  return cells.empty() ? std::nullopt : std::optional(random.pick(cells));
}

std::optional<Address> Grid::random_agent_in_crowd(Cell cell, const detail::AgentType* type,
                                                   Random& random) const {
  const auto list = [&] {
    detail::CrowdedCells::Members members;
    for (detail::Slot slot = first_in(cell); slot != none; slot = positions_[slot].next)
      members.emplace_back(slot, world().population.type_at(slot));
    return members;
  };
  const detail::Slot slot = crowds_.pick(lattice_.index(cell), type, random, list);
  return slot == detail::no_slot ? std::nullopt : std::optional(address_of(slot));
}

void Grid::place_at_random(detail::AgentRef agent, Random& random) {
  place(detail::MovedAgent(agent.address, agent.slot),
        shared_ ? lattice_.random_cell(random) : random_empty_cell(random));
}

bool Grid::has_room_for_child(detail::Slot parent) const {
  if (shared_ || !holds(parent)) return true;
  bool has_room = false;
  lattice_.for_each_cell(positions_[parent].cell, moore(),
                         [&](Cell cell) { has_room = has_room || first_in(cell) == none; });
  return has_room;
}

void Grid::place_child(detail::Slot parent, Address child, detail::Slot slot, Random& random) {
  if (!holds(parent)) return;
  const Cell home = positions_[parent].cell;
  place(detail::MovedAgent(child, slot),
        shared_ ? home : empty_cell_near(home, random, moore()).value_or(home));
}

void Grid::note_taken(Cell cell) {
  if (std::exchange(crowded_above_, 0) != 0) {
    vacancies_.clear();
    vacancy_ranks_.assign(firsts_.size(), unlisted);
    for (std::uint32_t index = 0; index < firsts_.size(); ++index) note_left(lattice_.cell(index));
  }
  const std::uint32_t rank = vacancy_ranks_[lattice_.index(cell)];
  if (rank == unlisted) return;
  vacancy_ranks_[vacancies_[rank] = vacancies_.back()] = rank;
  vacancy_ranks_[lattice_.index(cell)] = unlisted;
  vacancies_.pop_back();
}

void Grid::note_left(Cell cell) {
  // Far enough below the crowding that making the list again takes constant time a move.
  if (taken_cells_ < lattice_.size() / 2) crowded_above_ = crowding_of(lattice_);
  if (first_in(cell) != none) return;
  vacancy_ranks_[lattice_.index(cell)] = static_cast<std::uint32_t>(vacancies_.size());
  vacancies_.push_back(lattice_.index(cell));
}

double Grid::attribute(std::size_t index, detail::Slot slot) const {
  return index == 0 ? positions_[slot].cell.x : positions_[slot].cell.y;
}

void Grid::set_attribute(std::size_t index, Address agent, double value) {
  Cell cell = cell_of(agent);
  (index == 0 ? cell.x : cell.y) = static_cast<int>(value);
  place(agent, cell);
}

}  // namespace lockstep
