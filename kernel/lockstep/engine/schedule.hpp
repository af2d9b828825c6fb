// When an activator takes its turns, and how it goes through its agents.
#pragma once

#include <concepts>
#include <lockstep/core/identity.hpp>

namespace lockstep {

struct Schedule {
  detail::Ticks every = 1;  ///< Counted from `from`.
  detail::Ticks from = 0;
  detail::Ticks to = never;  ///< Included.
  bool shuffled = false;     ///< A fresh random order each pass, in place of ascending id.
  bool frozen = false;       ///< Follows membership only on update().
  bool observing = false;    ///< Runs the role's watchers, once the clock has advanced.

  [[nodiscard]] bool covers(Tick tick) const { return from <= tick && tick <= to; }

  /// The first turn at `tick` or later.
  [[nodiscard]] Tick next(Tick tick) const {
    if (tick <= from) return from <= to ? Tick{from} : never;
    const Tick wait = every == 1 ? 0 : every - 1 - ((tick - from - 1) % every);
    return wait <= to - tick ? tick + wait : never;
  }
};

namespace detail {

/// Tells a method's context from the schedule that may come before it.
template <class T>
concept NotASchedule = !std::same_as<std::remove_cvref_t<T>, Schedule>;

}  // namespace detail
}  // namespace lockstep
