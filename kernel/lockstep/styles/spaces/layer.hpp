// A value on each patch of a rectangle, such as grass or a scent.
#pragma once

#include <algorithm>
#include <lockstep/styles/spaces/lattice.hpp>
#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/world/environment/feature.hpp>
#include <memory>

namespace lockstep {

/// T is a number, a bool, an enum or an Address. All patches start as T{}.
template <detail::Scalar T>
class Layer final : public Feature {
 public:
  using Options = Lattice;

  Layer(Origin origin, Lattice lattice)
      : Feature(std::move(origin)),
        lattice_(lattice.checked(name())),
        values_(std::make_unique<T[]>(lattice_.size())) {}

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }

  const T& operator[](Cell cell) const { return values_[lattice_.index(lattice_.wrap(cell))]; }
  T& operator[](Cell cell) {
    T& value = values_[lattice_.index(lattice_.wrap(cell))];
    lend(&value, [&value] { return detail::word_of(value); });
    return value;
  }

  /// Every patch, row by row.
  [[nodiscard]] std::span<const T> values() const { return {values_.get(), lattice_.size()}; }
  std::span<T> values() {
    lend_all();
    return {values_.get(), lattice_.size()};
  }

  /// Each patch gives this share of its value to its eight neighbours, all patches at once. What
  /// would cross an edge stays, so the total is kept.
  void diffuse(double share)
    requires std::floating_point<T>
  {
    require_share(share);
    // In place, so that a span of the values stays valid. Each row needs the old one above it, and
    // the last row of a torus needs the old first one.
    const auto row = [&](int y) {
      return values().subspan(lattice_.index({0, y}), lattice_.width);
    };
    const std::vector<T> first(row(0).begin(), row(0).end());
    std::vector<T> above(row(lattice_.height - 1).begin(), row(lattice_.height - 1).end());
    std::vector<T> own(lattice_.width);
    for (int y = 0; y < lattice_.height; ++y) {
      std::ranges::copy(row(y), own.begin());
      diffuse_row(
          y, {above.data(), own.data(), y + 1 < lattice_.height ? row(y + 1).data() : first.data()},
          share);
      std::swap(above, own);
    }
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
            {"value", detail::value_type_of<T>()}};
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
                             [](T value) { return detail::word_of(value); });
      rest = rest.subspan(count);
    }
  }

 private:
  void require_share(double share) const {
    require_sole_access();
    if (share >= 0 && share <= 1) return;
    throw std::invalid_argument("'" + name() + "' can only spread or lose a share from 0 to 1");
  }

  // `old` has the rows above, at and below y, as they were.
  void diffuse_row(int y, std::array<const T*, 3> old, double share) {
    const int width = lattice_.width;
    T* const out = &values_[lattice_.index({0, y})];
    const auto spread = [&](int x, auto neighbour) {
      const double sum = neighbour(-1, -1) + neighbour(0, -1) + neighbour(1, -1) +
                         neighbour(-1, 0) + neighbour(1, 0) + neighbour(-1, 1) + neighbour(0, 1) +
                         neighbour(1, 1);
      out[x] = static_cast<T>(((1 - share) * neighbour(0, 0)) + (share / 8 * sum));
    };
    const auto spread_at_edge = [&](int x) {
      spread(x, [&](int dx, int dy) -> double {
        if (!lattice_.torus && !lattice_.contains({x + dx, y + dy})) return old[1][x];
        return old[1 + dy][Lattice::fold(x + dx, width)];
      });
    };
    if (y == 0 || y == lattice_.height - 1) {
      for (int x = 0; x < width; ++x) spread_at_edge(x);
      return;
    }
    for (int x = 1; x < width - 1; ++x) {
      spread(x, [&](std::ptrdiff_t dx, int dy) -> double { return old[1 + dy][x + dx]; });
    }
    spread_at_edge(0);
    spread_at_edge(width - 1);
  }

  Lattice lattice_;
  std::unique_ptr<T[]> values_;  // Not a vector, which has no references to bools.
};

}  // namespace lockstep
