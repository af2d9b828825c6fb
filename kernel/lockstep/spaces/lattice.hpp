// The geometry of a rectangle of cells, which grids and layers share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <lockstep/numbers/random.hpp>
#include <string_view>

namespace lockstep {

struct Cell {
  int x = 0;
  int y = 0;

  bool operator==(const Cell&) const = default;
  Cell operator+(Cell step) const { return {x + step.x, y + step.y}; }
};

/// The cells around a centre. A bare number is the radius of a Moore neighbourhood.
struct Reach {
  constexpr Reach(int radius = 1, bool diagonals = true) : radius(radius), diagonals(diagonals) {}

  int radius;
  bool diagonals;  ///< Whether a diagonal step counts as one, or as two.
};

constexpr Reach moore(int radius = 1) { return {radius, true}; }
constexpr Reach von_neumann(int radius = 1) { return {radius, false}; }

struct Lattice {
  int width = 0;
  int height = 0;
  bool torus = false;

  static constexpr std::size_t most_cells = std::size_t{1} << 30;

  /// A copy, or an InputError that says what is wrong with the size of `name`.
  [[nodiscard]] Lattice checked(std::string_view name) const;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(width) * height; }

  [[nodiscard]] bool contains(Cell cell) const {
    return static_cast<unsigned>(cell.x) < static_cast<unsigned>(width) &&
           static_cast<unsigned>(cell.y) < static_cast<unsigned>(height);
  }

  /// A cell beyond the edge comes round on a torus, and is an error otherwise.
  [[nodiscard]] Cell wrap(Cell cell) const { return contains(cell) ? cell : wrap_outside(cell); }

  /// Numbers the cells row by row.
  [[nodiscard]] std::uint32_t index(Cell cell) const { return (cell.y * width) + cell.x; }
  [[nodiscard]] Cell cell(std::uint32_t index) const {
    return {static_cast<int>(index % width), static_cast<int>(index / width)};
  }

  [[nodiscard]] Cell random_cell(Random& random) const { return cell(random.below(size())); }

  /// Visits each cell in reach once, the centre too, by rows from the lowest offset.
  [[gnu::always_inline]] void for_each_cell(Cell centre, Reach reach, auto&& visit) const {
    centre = wrap(centre);
    const Span rows = span(centre.y, height, reach.radius);
    Span columns = span(centre.x, width, reach.radius);
    for (int dy = rows.low; dy <= rows.high; ++dy) {
      if (!reach.diagonals) columns = span(centre.x, width, reach.radius - std::abs(dy));
      const int y = fold(centre.y + dy, height);
      for (int dx = columns.low; dx <= columns.high; ++dx) {
        visit(Cell{fold(centre.x + dx, width), y});
      }
    }
  }

  /// One of the other cells in reach, each as likely; the centre if there is none.
  [[nodiscard]] Cell random_cell_near(Cell centre, Random& random, Reach reach = {}) const {
    centre = wrap(centre);
    const Span rows = span(centre.y, height, reach.radius);
    const Span columns = span(centre.x, width, reach.radius);
    const std::uint32_t others = (rows.length() * columns.length()) - 1;
    if (others == 0) return centre;
    const std::uint32_t own = (-rows.low * columns.length()) - columns.low;
    while (true) {
      auto chosen = static_cast<std::uint32_t>(random.below(others));
      chosen += chosen >= own ? 1 : 0;
      const int dx = columns.low + static_cast<int>(chosen % columns.length());
      const int dy = rows.low + static_cast<int>(chosen / columns.length());
      if (reach.diagonals || std::abs(dx) + std::abs(dy) <= reach.radius) {
        return {fold(centre.x + dx, width), fold(centre.y + dy, height)};
      }
    }
  }

  /// Brings round a coordinate that is less than one length beyond an edge.
  static int fold(int at, int length) { return at + (at < 0 ? length : at >= length ? -length : 0); }

 private:
  // Offsets along one axis, both included.
  struct Span {
    int low;
    int high;

    [[nodiscard]] std::uint32_t length() const { return high - low + 1; }
  };

  // On a torus, each cell has the offset of the shorter way round.
  [[nodiscard]] Span span(int at, int length, int radius) const {
    if (radius < 0) [[unlikely]]
      throw std::invalid_argument("a radius cannot be negative");
    return {-std::min(radius, torus ? (length - 1) / 2 : at),
            std::min(radius, torus ? length / 2 : length - 1 - at)};
  }

  [[nodiscard]] Cell wrap_outside(Cell cell) const;
};

}  // namespace lockstep
