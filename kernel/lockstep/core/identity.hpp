// The two things that everything else is labelled with: a time and an agent.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>

namespace lockstep {

using Tick = std::int64_t;

/// Later than every tick.
inline constexpr Tick never = std::numeric_limits<Tick>::max();

namespace detail {

/// Where an agent is stored. A slot is reused after a death, and never shows in results.
using Slot = std::uint32_t;
inline constexpr Slot outside_slot = 0;
inline constexpr Slot no_slot = std::numeric_limits<Slot>::max();

/// A Tick that the model gives. It refuses a real number, which would lose its fraction.
struct Ticks {
  template <std::convertible_to<Tick> T>
  constexpr Ticks(T count) : count(static_cast<Tick>(count)) {
    static_assert(!std::floating_point<T>,
                  "ticks are whole numbers: round this, as with std::llround");
  }
  constexpr operator Tick() const { return count; }

  Tick count;
};

}  // namespace detail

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
