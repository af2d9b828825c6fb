// A value on each patch of a rectangle, such as grass or a scent.
#pragma once

#include <algorithm>
#include <lockstep/environment/feature.hpp>
#include <lockstep/fields/hashing.hpp>
#include <lockstep/spaces/lattice.hpp>
#include <memory>

namespace lockstep {

/// T is a number, a bool, an enum or an Address. All patches start as T{}.
template <Scalar T>
class Layer final : public Feature {
 public:
  using Options = Lattice;

  Layer(Origin origin, Lattice lattice)
      : Feature(std::move(origin)), lattice_(lattice.checked(name())), values_(allocate()) {}

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }

  const T& operator[](Cell cell) const { return values_[lattice_.index(lattice_.wrap(cell))]; }
  T& operator[](Cell cell) { return values()[lattice_.index(lattice_.wrap(cell))]; }

  /// Every patch, row by row.
  [[nodiscard]] std::span<const T> values() const { return {values_.get(), lattice_.size()}; }
  std::span<T> values() {
    require_sole_access();
    return {values_.get(), lattice_.size()};
  }

  /// Each patch gives this share of its value to its eight neighbours, all patches at once. What
  /// would cross an edge stays, so the total is kept.
  void diffuse(double share)
    requires std::floating_point<T>
  {
    require_share(share);
    if (!spare_) spare_ = allocate();
    for (int y = 0; y < lattice_.height; ++y) diffuse_row(y, share);
    std::swap(values_, spare_);
  }

  /// Each patch loses this share of its value.
  void evaporate(double share)
    requires std::floating_point<T>
  {
    require_share(share);
    for (T& value : values()) value = static_cast<T>((1 - share) * value);
  }

  [[nodiscard]] std::vector<Attribute> columns() const override {
    return {{"y", ValueType::integer, true},
            {"x", ValueType::integer, true},
            {"value", value_type_of<T>()}};
  }

  void read(std::span<Column> out) const override {
    for (const T* value = values_.get(); int y : std::views::iota(0, lattice_.height)) {
      for (int x = 0; x < lattice_.width; ++x) {
        out[0].add(y);
        out[1].add(x);
        out[2].add(*value++);
      }
    }
  }

  void hash(Hasher& hasher) const override {
    hasher.add(lattice_.width);
    for (std::span<const T> rest = values(); !rest.empty();) {
      const auto count = std::min<std::uint32_t>(rest.size(), Hasher::capacity);
      std::ranges::transform(rest.first(count), hasher.extend(count),
                             [](T value) { return word_of(value); });
      rest = rest.subspan(count);
    }
  }

 private:
  // Not a vector, which has no references to bools.
  [[nodiscard]] auto allocate() const { return std::make_unique<T[]>(lattice_.size()); }

  void require_share(double share) const {
    require_sole_access();
    if (share >= 0 && share <= 1) return;
    throw std::invalid_argument("'" + name() + "' can only spread or lose a share from 0 to 1");
  }

  void diffuse_row(int y, double share) {
    const int width = lattice_.width;
    const auto spread = [&](int x, auto neighbour) {
      const double sum = neighbour(-1, -1) + neighbour(0, -1) + neighbour(1, -1) +
                         neighbour(-1, 0) + neighbour(1, 0) + neighbour(-1, 1) + neighbour(0, 1) +
                         neighbour(1, 1);
      spare_[lattice_.index({x, y})] =
          static_cast<T>(((1 - share) * neighbour(0, 0)) + (share / 8 * sum));
    };
    const auto spread_at_edge = [&](int x) {
      spread(x, [&](int dx, int dy) -> double {
        const Cell other{x + dx, y + dy};
        return std::as_const(
            *this)[lattice_.torus || lattice_.contains(other) ? other : Cell{x, y}];
      });
    };
    if (y == 0 || y == lattice_.height - 1) {
      for (int x = 0; x < width; ++x) spread_at_edge(x);
      return;
    }
    const T* const row = &values_[lattice_.index({0, y})];
    for (int x = 1; x < width - 1; ++x) {
      spread(x, [&](std::ptrdiff_t dx, std::ptrdiff_t dy) -> double {
        return row[(dy * width) + x + dx];
      });
    }
    spread_at_edge(0);
    spread_at_edge(width - 1);
  }

  Lattice lattice_;
  std::unique_ptr<T[]> values_;
  std::unique_ptr<T[]> spare_;
};

}  // namespace lockstep
