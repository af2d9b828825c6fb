// Finds the agents near a point where they crowd into a small part of a plane. For each size of
// radius that a query has used there, it keeps a hashed grid with cells of about that size. It only
// narrows the search, so it changes no result.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <functional>
#include <lockstep/styles/spaces/vec2.hpp>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

namespace lockstep::detail {

class FineGrids {
 public:
  using Members = std::vector<std::pair<Slot, Vec2>>;

  /// All within the radius and some others, in any order and perhaps twice. `all` lists the plane's
  /// agents, for a new grid. Several threads may ask at once.
  std::vector<Slot> near(Vec2 centre, double radius, Vec2 extent, bool torus,
                         const std::function<Members()>& all) const;

  /// If it is, each change must be told.
  [[nodiscard]] bool is_in_use() const { return !grids_.empty(); }
  /// A grid is dropped once there have been several changes for each of the `agents`, and no query.
  void add(Slot slot, Vec2 point, std::size_t agents);
  void remove(Slot slot, Vec2 point);

 private:
  using Key = std::pair<std::int64_t, std::int64_t>;

  struct Level {
    [[nodiscard]] Key key(Vec2 point) const;
    void add(Slot slot, Vec2 point);

    double side = 0;
    std::unordered_map<Key, std::vector<Slot>, boost::hash<Key>> cells{};
    std::vector<std::uint32_t> ranks{};  // By slot: where it is in its cell.
    mutable std::size_t changes_since_query = 0;
  };

  const Level& level(int exponent, const std::function<Members()>& all) const;

  mutable std::shared_mutex mutex_;
  mutable std::map<int, Level> grids_;  // By the power of two that is the side of a cell.
};

}  // namespace lockstep::detail
