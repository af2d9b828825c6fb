// A plane whose agents also have a heading, and stand on patches of 1 by 1.
// Headings are degrees from the x axis towards the y axis, from 0 up to 360, and 0 at first.
#pragma once

#include <lockstep/styles/spaces/plane.hpp>

namespace lockstep {

class Turtles final : public Plane {
 public:
  Turtles(Origin origin, Options options)
      : Plane(std::move(origin), options, {{"heading", ValueType::real}}) {}

  [[nodiscard]] double heading(detail::AgentRef turtle) const { return heading_of(member(turtle)); }

  /// The cell of a layer that lies under the turtle, or at a distance and an angle to its heading.
  [[nodiscard]] Cell patch(detail::AgentRef turtle) const { return patch_at(position(turtle)); }
  [[nodiscard]] Cell patch_ahead(detail::AgentRef turtle, double distance = 1,
                                 double angle = 0) const;

  void set_heading(detail::MovedAgent turtle, double degrees);
  void turn(detail::MovedAgent turtle, double degrees);
  void face(detail::MovedAgent turtle, Vec2 point);
  void forward(detail::MovedAgent turtle, double distance = 1);

  /// These take effect after the pass, in the order of the calls.
  void set_heading(detail::Deferring auto& self, double degrees) const {
    defer(self, &Turtles::set_heading, degrees);
  }
  void turn(detail::Deferring auto& self, double degrees) const {
    defer(self, &Turtles::turn, degrees);
  }
  void face(detail::Deferring auto& self, Vec2 point) const { defer(self, &Turtles::face, point); }
  void forward(detail::Deferring auto& self, double distance = 1) const {
    defer(self, &Turtles::forward, distance);
  }

  void set_attribute(std::size_t index, Address agent, double value) override;
  void place_child(detail::Slot parent, Address child, detail::Slot slot, Random& random) override;

 private:
  static constexpr std::size_t heading_index = 2;

  template <class Value>
  using Change = void (Turtles::*)(detail::MovedAgent, Value);

  template <class Value>
  void defer(auto& self, std::type_identity_t<Change<Value>> change, Value value) const {
    detail::defer(self, *this, std::mem_fn(change), value);
  }

  [[nodiscard]] double heading_of(detail::Slot slot) const {
    return slot < headings_.size() ? headings_[slot] : 0;
  }

  [[nodiscard]] Cell patch_at(Vec2 point) const;
  [[nodiscard]] double attribute(std::size_t index, detail::Slot slot) const override;
  void place_at_random(detail::AgentRef agent, Random& random) override;
  void evict(detail::Slot slot) override;

  std::vector<double> headings_;  // By slot.
};

}  // namespace lockstep
