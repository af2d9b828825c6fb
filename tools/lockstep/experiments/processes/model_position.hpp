// How far this process has got with a model, for whoever has to explain its death.
#pragma once

#include <array>
#include <lockstep/core/identity.hpp>

namespace lockstep {

struct ModelPosition {
  static constexpr Tick no_model = -2;
  static constexpr Tick set_up = -1;

  Tick tick = no_model;
  std::array<char, 120> actor{};  ///< Such as "agent 7 (Ant)". Only a traced rerun knows it.

  /// A child's lie in memory that its parent shares.
  static ModelPosition* current;
};

}  // namespace lockstep
