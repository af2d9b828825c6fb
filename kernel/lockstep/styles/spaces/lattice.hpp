// The geometry of a rectangle of cells, which grids and layers share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <lockstep/values/fields/fields.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <string_view>

namespace lockstep {

struct Cell {
  int x = 0;
  int y = 0;
  static constexpr auto fields = lockstep::fields<&Cell::x, &Cell::y>();

  bool operator==(const Cell&) const = default;
  Cell operator+(Cell step) const { return {x + step.x, y + step.y}; }
};

/// The cells around a centre. A bare number is the radius of a Moore neighbourhood.
struct Reach {
  constexpr Reach(int radius = 1, bool diagonals = true) : radius(radius), diagonals(diagonals) {}

  template <std::floating_point Real>
  Reach(Real radius) : Reach(static_cast<int>(radius)) {
    static_assert(sizeof(Real) == 0, "a reach is a whole number of cells: round this");
  }

  int radius;
  bool diagonals;  ///< Whether a diagonal step counts as one, or as two.
};

constexpr Reach moore(Reach reach = {}) { return {reach.radius, true}; }
constexpr Reach von_neumann(Reach reach = {}) { return {reach.radius, false}; }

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

  /// Between the cells' centres, the shorter way round.
  [[nodiscard]] double squared_distance(Cell a, Cell b) const {
    const auto along = [&](int way, int length) -> double {
      return torus ? std::min(way, length - way) : way;
    };
    const double x = along(std::abs(a.x - b.x), width);
    const double y = along(std::abs(a.y - b.y), height);
    return (x * x) + (y * y);
  }

  /// Visits each cell in reach once, the centre too: row by row, but for the seams of a torus.
  [[gnu::always_inline]] void for_each_cell(Cell centre, Reach reach, auto&& visit) const {
    for_each_box(centre, reach,
                 [&](Cell corner, int wide, int tall) __attribute__((always_inline)) {
                   for (int y = 0; y < tall; ++y) {
                     for (int x = 0; x < wide; ++x) visit(corner + Cell{x, y});
                   }
                 });
  }

  /// The same cells, as rectangles with their lowest corner, width and height.
  [[gnu::always_inline]] void for_each_box(Cell centre, Reach reach, auto&& visit) const {
    centre = wrap(centre);
    const Span rows = span(centre.y, height, reach.radius);
    for (int dy = rows.low; dy <= rows.high;) {
      const Span columns =
          span(centre.x, width, reach.radius - (reach.diagonals ? 0 : std::abs(dy)));
      const int y = fold(centre.y + dy, height);
      const int tall = reach.diagonals ? std::min(rows.high + 1 - dy, height - y) : 1;
      int x = fold(centre.x + columns.low, width);
      for (int left = columns.length(); left > 0; x = 0) {
        const int wide = std::min(left, width - x);
        visit(Cell{x, y}, wide, tall);
        left -= wide;
      }
      dy += tall;
    }
  }

  /// One of the other cells in reach, each as likely; the centre if there is none.
  [[nodiscard, gnu::always_inline]] Cell random_cell_near(Cell centre, Random& random,
                                                          Reach reach = {}) const {
    // Offsets that do not depend on the centre can be drawn while it is still being fetched.
    const auto draw = [&](Span columns, Span rows) __attribute__((always_inline)) {
      const std::uint32_t across = columns.length();
      const std::uint32_t own = (-rows.low * across) - columns.low;
      while (true) {
        auto chosen = static_cast<std::uint32_t>(random.below((across * rows.length()) - 1));
        chosen += chosen >= own ? 1 : 0;
        const Cell step{columns.low + static_cast<int>(chosen % across),
                        rows.low + static_cast<int>(chosen / across)};
        if (!reach.diagonals && std::abs(step.x) + std::abs(step.y) > reach.radius) continue;
        if (contains(centre + step)) [[likely]]
          return centre + step;
        if (torus) return wrap_outside(centre + step);
      }
    };
    centre = wrap(centre);
    const int radius = reach.radius;
    if (radius > 0 && radius <= (std::min(width, height) - 1) / 2) [[likely]] {
      return draw({-radius, radius}, {-radius, radius});
    }
    if (radius == 0 || size() == 1) return centre;
    return draw(span(centre.x, width, radius), span(centre.y, height, radius));
  }

  /// Brings round a coordinate that is less than one length beyond an edge.
  static int fold(int at, int length) {
    return at + (at < 0 ? length : at >= length ? -length : 0);
  }

 private:
  // Offsets along one axis, both included.
  struct Span {
    int low;
    int high;

    [[nodiscard]] int length() const { return high - low + 1; }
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
