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

/// A length of time as an argument. A real number would be cut short without a word.
struct Ticks {
  template <std::convertible_to<Tick> T>
    requires(!std::floating_point<T>)
  constexpr Ticks(T count) : count(static_cast<Tick>(count)) {}

  [[deprecated("ticks are whole numbers: round this, as with std::llround")]] constexpr Ticks(
      long double count)
      : count(static_cast<Tick>(count)) {}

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
