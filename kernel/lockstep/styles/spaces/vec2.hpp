// A point or a direction in the plane.
#pragma once

#include <cmath>
#include <lockstep/values/fields/fields.hpp>

namespace lockstep {

struct Vec2 {
  double x = 0;
  double y = 0;
  static constexpr auto fields = lockstep::fields<&Vec2::x, &Vec2::y>();

  [[nodiscard]] double squared_length() const { return (x * x) + (y * y); }
  [[nodiscard]] double length() const { return std::sqrt(squared_length()); }

  /// Of length 1, unless it is zero.
  [[nodiscard]] Vec2 normalised() const {
    const double norm = length();
    return norm == 0 ? *this : *this / norm;
  }

  bool operator==(const Vec2&) const = default;
  Vec2 operator-() const { return {-x, -y}; }
  Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
  Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
  Vec2 operator*(double factor) const { return {x * factor, y * factor}; }
  Vec2 operator/(double divisor) const { return {x / divisor, y / divisor}; }
  Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  Vec2& operator-=(Vec2 other) { return *this = *this - other; }
  Vec2& operator*=(double factor) { return *this = *this * factor; }
  friend Vec2 operator*(double factor, Vec2 vector) { return vector * factor; }
};

}  // namespace lockstep
