#include <fmt/core.h>

#include <lockstep/styles/spaces/turtles.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <numbers>

namespace lockstep {
namespace {

constexpr double degree = std::numbers::pi / 180;

// Exact along the axes, so that a turtle that walks along the border of two patches stays on it.
Vec2 direction(double degrees) {
  const double quarters = std::nearbyint(degrees / 90);
  const double rest = (degrees - (90 * quarters)) * degree;
  const Vec2 way{maths::cos(rest), maths::sin(rest)};
  return std::array{way, Vec2{-way.y, way.x}, -way, Vec2{way.y, -way.x}}[std::llrint(quarters) & 3];
}

}  // namespace

Cell Turtles::patch_at(Vec2 point) const {
  // The far edge of a bounded plane belongs to the last patch.
  const auto along = [](double at, double length) {
    return static_cast<int>(std::min({at, std::ceil(length) - 1, double{Lattice::most_cells}}));
  };
  return {along(point.x, extent().x), along(point.y, extent().y)};
}

Cell Turtles::patch_ahead(detail::AgentRef turtle, double distance, double angle) const {
  return patch_at(wrap(position(turtle) + (distance * direction(heading(turtle) + angle))));
}

void Turtles::set_heading(detail::MovedAgent turtle, double degrees) {
  if (slot_of(turtle) == detail::no_slot) return;
  if (!std::isfinite(degrees)) {
    throw std::invalid_argument(
        fmt::format("the heading {} in '{}' is not finite", degrees, name()));
  }
  require_sole_access();
  const detail::Slot slot = member(turtle);
  if (slot >= headings_.size()) headings_.resize(slot + detail::Chunk::size);
  if (std::abs(degrees) >= 360) degrees = std::fmod(degrees, 360);
  if (degrees < 0) degrees += 360;
  headings_[slot] = degrees < 360 ? degrees + 0.0 : 0;
}

void Turtles::turn(detail::MovedAgent turtle, double degrees) {
  if (slot_of(turtle) != detail::no_slot) set_heading(turtle, heading(turtle) + degrees);
}

void Turtles::face(detail::MovedAgent turtle, Vec2 point) {
  if (slot_of(turtle) == detail::no_slot) return;
  const Vec2 way = offset(position(turtle), point);
  if (way != Vec2{}) set_heading(turtle, maths::atan2(way.y, way.x) / degree);
}

void Turtles::forward(detail::MovedAgent turtle, double distance) {
  if (slot_of(turtle) != detail::no_slot) move_by(turtle, distance * direction(heading(turtle)));
}

double Turtles::attribute(std::size_t index, detail::Slot slot) const {
  return index == heading_index ? heading_of(slot) : Plane::attribute(index, slot);
}

void Turtles::set_attribute(std::size_t index, Address agent, double value) {
  index == heading_index ? set_heading(agent, value) : Plane::set_attribute(index, agent, value);
}

void Turtles::place_at_random(detail::AgentRef agent, Random& random) {
  Plane::place_at_random(agent, random);
  set_heading(agent.address, random.uniform(0, 360));
}

void Turtles::place_child(detail::Slot parent, Address child, detail::Slot slot, Random& random) {
  Plane::place_child(parent, child, slot, random);
  if (holds(parent)) set_heading(child, heading_of(parent));
}

void Turtles::evict(detail::Slot slot) {
  if (slot < headings_.size()) headings_[slot] = 0;
  Plane::evict(slot);
}

}  // namespace lockstep
