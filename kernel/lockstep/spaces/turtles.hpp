// A plane whose agents also have a heading, and stand on patches of 1 by 1.
// Headings are degrees from the x axis towards the y axis, from 0 up to 360, and 0 at first.
#pragma once

#include <lockstep/spaces/plane.hpp>

namespace lockstep {

class Turtles final : public Plane {
 public:
  Turtles(Origin origin, Options options)
      : Plane(std::move(origin), options, {{"heading", ValueType::real}}) {}

  [[nodiscard]] double heading(Who turtle) const { return heading_of(member(turtle)); }

  /// The cell of a layer that lies under the turtle, or at a distance and an angle to its heading.
  [[nodiscard]] Cell patch(Who turtle) const { return patch_at(position(turtle)); }
  [[nodiscard]] Cell patch_ahead(Who turtle, double distance = 1, double angle = 0) const;

  void set_heading(Whom turtle, double degrees);
  void turn(Whom turtle, double degrees);
  void face(Whom turtle, Vec2 point);
  void forward(Whom turtle, double distance = 1);

  /// These take effect after the pass, in the order of the calls.
  void set_heading(ParallelSelf& self, double degrees) const {
    defer(self, &Turtles::set_heading, degrees);
  }
  void turn(ParallelSelf& self, double degrees) const { defer(self, &Turtles::turn, degrees); }
  void face(ParallelSelf& self, Vec2 point) const { defer(self, &Turtles::face, point); }
  void forward(ParallelSelf& self, double distance = 1) const {
    defer(self, &Turtles::forward, distance);
  }

  void set_attribute(std::size_t index, Address agent, double value) override;

 private:
  static constexpr std::size_t heading_index = 2;

  template <class Value>
  void defer(ParallelSelf& self, void (Turtles::*change)(Whom, Value), Value value) const {
    self.later([turtles = const_cast<Turtles*>(this), change, value](Self& me) {
      (turtles->*change)(me, value);
    });
  }

  [[nodiscard]] double heading_of(Slot slot) const {
    return slot < headings_.size() ? headings_[slot] : 0;
  }

  [[nodiscard]] Cell patch_at(Vec2 point) const;
  [[nodiscard]] double attribute(std::size_t index, Slot slot) const override;
  void evict(Slot slot) override;

  std::vector<double> headings_;  // By slot.
};

}  // namespace lockstep
