// At which ticks a run stores a digest, and what each says of the ticks before it.
#pragma once

#include <lockstep/simulation.hpp>

namespace lockstep::detail {

struct DigestPlan {
  Tick every = 1;  ///< The ticks between digests, or 0 for none.

  /// If set, that is only the least. The digests thin out as the run goes on, so that it has at
  /// most about a thousand by this tick, which may be `never`.
  std::optional<Tick> thinned_for{};

  /// After a digest at this tick, the next is stored once the clock has reached the result.
  [[nodiscard]] Tick next_after(Tick tick) const;
};

/// A hash of every state so far, with the tick at which it came. A digest covers all earlier
/// events, but a difference in the state can heal before the next one; here it stays.
class History {
 public:
  /// Comes at the end of every tick. A state that has been digested anyway costs nothing.
  void add(const Simulation& sim, const DigestPlan& plan, const Digest* digest);

  /// The same, whatever it costs.
  void add(Tick tick, std::uint64_t state);

  /// Empty from the tick at which hashing each state became too dear.
  [[nodiscard]] std::optional<std::int64_t> hash() const;

 private:
  // Counted in words hashed and not in seconds, so that equal runs store equal rows.
  std::int64_t allowance_ = 2'000'000;
  bool has_jumped_ = false;
  Tick tick_ = -1;
  std::uint64_t state_ = 0;
  std::uint64_t sum_ = 0;
};

}  // namespace lockstep::detail
