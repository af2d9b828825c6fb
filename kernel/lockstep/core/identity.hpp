// The two things that everything else is labelled with: a time and an agent.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace lockstep {

using Tick = std::int64_t;

/// Later than every tick.
inline constexpr Tick never = std::numeric_limits<Tick>::max();

/// Names an agent. Ids are never reused, so a dead agent's address is safe to hold.
/// A model's agents count up from 1, and watchers down from -1.
struct Address {
  std::int64_t id = 0;

  auto operator<=>(const Address&) const = default;
};

/// The world beyond the agents: the set-up code and the user.
inline constexpr Address outside{};

/// No agent in particular.
inline constexpr Address anyone{std::numeric_limits<std::int64_t>::min()};

}  // namespace lockstep
