// Where in a model this process is. After a crash, another process reads it to say where that
// happened.
#pragma once

#include <array>
#include <lockstep/core/identity.hpp>

namespace lockstep::detail {

struct ModelPosition {
  static constexpr Tick no_model = -2;
  static constexpr Tick set_up = -1;

  Tick tick = no_model;
  std::array<char, 120> actor{};  ///< Such as "agent 7 (Ant)". Only a traced rerun knows it.

  /// This process's position. In a child, it lies in memory that is shared with the parent.
  static ModelPosition* current;
};

}  // namespace lockstep::detail
