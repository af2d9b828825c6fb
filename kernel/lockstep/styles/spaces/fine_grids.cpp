#include <atomic>
#include <lockstep/styles/spaces/fine_grids.hpp>

namespace lockstep::detail {

FineGrids::Key FineGrids::Level::key(Vec2 point) const {
  return {static_cast<std::int64_t>(point.x / side), static_cast<std::int64_t>(point.y / side)};
}

void FineGrids::Level::add(Slot slot, Vec2 point) {
  std::vector<Slot>& cell = cells[key(point)];
  if (slot >= ranks.size()) ranks.resize(slot + 1);
  ranks[slot] = static_cast<std::uint32_t>(cell.size());
  cell.push_back(slot);
}

const FineGrids::Level& FineGrids::level(int exponent, const std::function<Members()>& all) const {
  if (const std::shared_lock lock(mutex_); grids_.contains(exponent)) return grids_.at(exponent);
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = grids_.try_emplace(exponent, Level{std::ldexp(1.0, exponent)});
  if (is_new) {
    for (const auto& [slot, point] : all()) entry->second.add(slot, point);
  }
  return entry->second;
}

std::vector<Slot> FineGrids::near(Vec2 centre, double radius, Vec2 extent, bool torus,
                                  const std::function<Members()>& all) const {
  // The margin is far above any rounding, and keeps the keys in range.
  radius += 0x1p-40 * (radius + extent.x + extent.y);
  const Level& grid = level(std::ilogb(radius) + 1, all);
  std::atomic_ref(grid.changes_since_query).store(0, std::memory_order_relaxed);

  std::vector<Slot> slots;
  const auto collect = [&](Vec2 image) {
    const Vec2 low{std::max(image.x - radius, 0.0), std::max(image.y - radius, 0.0)};
    const Vec2 high{std::min(image.x + radius, extent.x), std::min(image.y + radius, extent.y)};
    if (low.x > high.x || low.y > high.y) return;
    const Key first = grid.key(low);
    const Key last = grid.key(high);
    for (std::int64_t x = first.first; x <= last.first; ++x) {
      for (std::int64_t y = first.second; y <= last.second; ++y) {
        if (const auto cell = grid.cells.find({x, y}); cell != grid.cells.end())
          slots.insert(slots.end(), cell->second.begin(), cell->second.end());
      }
    }
  };
  const int laps = torus ? 1 : 0;
  for (int x = -laps; x <= laps; ++x) {
    for (int y = -laps; y <= laps; ++y) collect(centre + Vec2{x * extent.x, y * extent.y});
  }
  return slots;
}

void FineGrids::add(Slot slot, Vec2 point, std::size_t agents) {
  std::erase_if(grids_,
                [&](const auto& entry) { return ++entry.second.changes_since_query > 4 * agents; });
  for (auto& [exponent, grid] : grids_) grid.add(slot, point);
}

void FineGrids::remove(Slot slot, Vec2 point) {
  for (auto& [exponent, grid] : grids_) {
    const auto cell = grid.cells.find(grid.key(point));
    std::vector<Slot>& slots = cell->second;
    grid.ranks[slots.back()] = grid.ranks[slot];
    slots[grid.ranks[slot]] = slots.back();
    slots.pop_back();
    if (slots.empty()) grid.cells.erase(cell);
  }
}

}  // namespace lockstep::detail
