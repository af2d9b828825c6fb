#include <fmt/core.h>

#include <lockstep/core/errors.hpp>
#include <lockstep/styles/spaces/lattice.hpp>

namespace lockstep {

Lattice Lattice::checked(std::string_view name) const {
  if (width < 1 || height < 1 || size() > most_cells) {
    throw InputError(fmt::format("'{}' must have from 1 to {} cells, not {} by {}", name,
                                 most_cells, width, height));
  }
  return *this;
}

Cell Lattice::wrap_outside(Cell cell) const {
  if (torus) return {fold(cell.x % width, width), fold(cell.y % height, height)};
  throw std::out_of_range(fmt::format("the cell ({}, {}) is outside the {} by {} cells", cell.x,
                                      cell.y, width, height));
}

}  // namespace lockstep
