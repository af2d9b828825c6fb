// Agents at real coordinates in a rectangle. They are kept in buckets whose size follows the
// number of agents, so that a query looks at few that are out of its range.
#pragma once

#include <array>
#include <lockstep/styles/spaces/fine_grids.hpp>
#include <lockstep/styles/spaces/lattice.hpp>
#include <lockstep/styles/spaces/neighbour_queries.hpp>
#include <lockstep/styles/spaces/vec2.hpp>

namespace lockstep {

namespace detail {

struct PlaneNeighbour {
  Address address;
  Vec2 offset;  ///< From the centre of the query, the shorter way round.
  double squared_distance;
};

}  // namespace detail

class Plane : public detail::Space,
              public detail::NearestQueries<Plane, double, detail::PlaneNeighbour> {
 public:
  struct Options {
    double width = 0;
    double height = 0;
    bool torus = false;
    double bucket = 0;  ///< The side of a bucket, if it is not to follow the number of agents.
  };

  using Neighbour = detail::PlaneNeighbour;

  Plane(Origin origin, Options options) : Plane(std::move(origin), options, {}) {}

  [[nodiscard]] Vec2 extent() const { return extent_; }
  [[nodiscard]] Vec2 position(detail::AgentRef agent) const { return position_of(member(agent)); }

  /// A point beyond the edge comes round on a torus, and stops at the edge otherwise.
  /// One that is not finite is an error.
  [[nodiscard]] Vec2 wrap(Vec2 point) const {
    return is_inside(point) ? point : wrap_outside(point);
  }

  /// From one point to another, the shorter way round.
  [[nodiscard]] Vec2 offset(Vec2 from, Vec2 to) const {
    return shortest(around(to) - around(from));
  }
  [[nodiscard]] double distance(Vec2 a, Vec2 b) const { return offset(a, b).length(); }

  [[nodiscard]] Vec2 random_point(Random& random) const {
    return {random.uniform(0, extent_.x), random.uniform(0, extent_.y)};
  }

  /// Puts an agent on the plane, or elsewhere on it. A dead one stays off. A point beyond the edge
  /// of a bounded plane is an error.
  void place(detail::MovedAgent agent, Vec2 point) { put(agent, checked(point)); }
  /// Moves an agent that is on the plane by a step, or as far as the edge.
  void move_by(detail::MovedAgent agent, Vec2 step) {
    if (slot_of(agent) != detail::no_slot) put(agent, wrap(position(agent) + step));
  }

  /// Moves it by this distance in a random direction.
  void random_step(const detail::SelfBase& self, double distance = 1) {
    move_by(self, distance * random_direction(self.random));
  }

  /// These take effect after the pass.
  void random_step(detail::Deferring auto& self, double distance = 1) const {
    move_by(self, distance * random_direction(self.random));
  }
  void place(detail::Deferring auto& self, Vec2 point) const {
    detail::defer(self, *this, [](Plane& plane, auto& me, Vec2 to) { plane.place(me, to); }, point);
  }
  void move_by(detail::Deferring auto& self, Vec2 step) const {
    detail::defer(
        self, *this, [](Plane& plane, auto& me, Vec2 by) { plane.move_by(me, by); }, step);
  }

  /// Calls `visit(agent)` or `visit(agent, neighbour)` for each T at most `radius` from a point, or
  /// `visit(neighbour)` for all agents if no type is given.
  template <class T = detail::AnyAgent>
  [[gnu::always_inline]] void for_each_near(Vec2 centre, double radius, auto&& visit) const {
    search<T>(around(centre), radius, detail::no_slot, visit);
  }

  /// The same around an agent, without itself.
  template <class T = detail::AnyAgent>
  [[gnu::always_inline]] void for_each_neighbour(detail::AgentRef agent, double radius,
                                                 auto&& visit) const {
    const detail::Slot slot = member(agent);
    search<T>(position_of(slot), radius, slot, visit);
  }

  void set_attribute(std::size_t index, Address agent, double value) override;
  void place_child(detail::Slot parent, Address child, detail::Slot slot, Random& random) override;

 protected:
  Plane(Origin origin, Options options, const std::vector<Attribute>& further);

  [[nodiscard]] double attribute(std::size_t index, detail::Slot slot) const override;
  void place_at_random(detail::AgentRef agent, Random& random) override;
  void evict(detail::Slot slot) override;

 private:
  friend NearestQueries;

  static constexpr std::size_t crowded_bucket = 256;

  struct Item {
    Vec2 position;
    detail::Slot slot;
  };

  struct BucketEntry {
    std::uint32_t bucket = 0;
    std::uint32_t rank = 0;
  };

  // Buckets along one axis. The first may be below 0 and the last beyond the edge of a torus.
  struct Span {
    int first;
    int last;
    bool all_round = false;
  };

  [[nodiscard]] Vec2 position_of(detail::Slot slot) const {
    return buckets_[entries_[slot].bucket][entries_[slot].rank].position;
  }

  [[nodiscard]] bool is_inside(Vec2 point) const {
    return point.x >= 0 && point.x < extent_.x && point.y >= 0 && point.y < extent_.y;
  }

  // The same point on a torus. Beyond the edge of a bounded plane, it stays where it is.
  [[nodiscard]] Vec2 around(Vec2 point) const {
    const Vec2 wrapped = wrap(point);
    return layout_.torus ? wrapped : point;
  }
  [[nodiscard]] Vec2 checked(Vec2 point) const {
    return is_inside(point) ? point : check_outside(point);
  }

  [[nodiscard]] Vec2 shortest(Vec2 offset) const {
    const auto along = [](double way, double period) {
      const double forward = way > period / 2 ? way - period : way;
      return way < -period / 2 ? way + period : forward;
    };
    return {along(offset.x, period_.x), along(offset.y, period_.y)};
  }

  template <class T>
  [[gnu::always_inline]] void search(Vec2 centre, double radius, detail::Slot skipped,
                                     auto& visit) const {
    const Finder<T> finder(*this);
    finder.require_steady();
    const auto [columns, rows] = spans(wrap(centre), radius);
    // A distance that rounds to the radius may have a square that is just above the radius's.
    const double sure = radius * radius;
    const double limit = sure * (1 + 0x1p-50);
    struct Hit {
      double x, y, squared_distance;
      detail::Slot slot;
    };
    std::array<Hit, 64> hits;
    std::size_t count = 0;
    const auto visit_hits = [&]() __attribute__((always_inline)) {
      for (const Hit& hit : std::span(hits).first(std::exchange(count, 0))) {
        if (hit.squared_distance > sure && std::sqrt(hit.squared_distance) > radius) [[unlikely]]
          continue;
        finder.show(hit.slot, Neighbour{address_of(hit.slot), {hit.x, hit.y}, hit.squared_distance},
                    visit);
      }
    };
    std::vector<Item> few;
    const auto gather = [&](Cell bucket, auto way_to) __attribute__((always_inline)) {
      std::span<const Item> items = buckets_[layout_.index(bucket)];
      if (items.size() > crowded_bucket) [[unlikely]]
        items = candidates(layout_.index(bucket), centre, radius, few);
      for (const Item& item : items) {
        // Whether an agent is in range cannot be predicted, so this counts and does not branch.
        const Vec2 way = way_to(item.position - centre);
        const double squared = way.squared_length();
        hits[count] = {way.x, way.y, squared, item.slot};
        count += static_cast<std::size_t>(squared <= limit) &
                 static_cast<std::size_t>(item.slot != skipped);
        if (count == hits.size()) [[unlikely]]
          visit_hits();
      }
    };
    for (int row = rows.first; row <= rows.last; ++row) {
      for (int column = columns.first; column <= columns.last; ++column) {
        const Cell bucket{Lattice::fold(column, layout_.width), Lattice::fold(row, layout_.height)};
        if (bucket == Cell{column, row} && !columns.all_round && !rows.all_round) {
          gather(bucket, std::identity());
        } else {
          gather(bucket, [&](Vec2 way) { return shortest(way); });
        }
      }
    }
    visit_hits();
  }

  [[nodiscard]] double first_radius(detail::AgentRef agent) const;
  // No agent is further from another, on a torus either.
  [[nodiscard]] double widest_radius() const { return extent_.x + extent_.y; }
  static double range_of(double radius) { return radius; }
  static auto squared_distance_from(detail::AgentRef /*agent*/) {
    return [](const Neighbour& other) { return other.squared_distance; };
  }

  static Vec2 random_direction(Random& random);
  /// Those of a crowded bucket's items that may be in range, in their order. It may use `few`.
  std::span<const Item> candidates(std::uint32_t bucket, Vec2 centre, double radius,
                                   std::vector<Item>& few) const;
  [[nodiscard]] std::array<Span, 2> spans(Vec2 centre, double radius) const;
  [[nodiscard]] Vec2 wrap_outside(Vec2 point) const;
  [[nodiscard]] Vec2 check_outside(Vec2 point) const;
  void put(detail::MovedAgent agent, Vec2 point);
  [[nodiscard]] std::uint32_t bucket_of(Vec2 point) const;
  void add_to_bucket(Item item, std::uint32_t bucket);
  void take_from_bucket(detail::Slot slot);
  void lay_out();

  Vec2 extent_;
  Vec2 period_;  // Infinite unless it is a torus.
  double bucket_side_;
  Lattice layout_;
  Vec2 buckets_per_unit_;
  std::size_t laid_out_for_ = 0;  // So many agents.
  std::vector<std::vector<Item>> buckets_;
  std::vector<BucketEntry> entries_;  // By slot.
  detail::FineGrids fine_grids_;
};

}  // namespace lockstep
