// Chooses the ticks at which a run stores a digest, and hashes the states between those ticks.
#pragma once

#include <lockstep/api/simulation.hpp>

namespace lockstep::detail {

struct DigestPlan {
  Tick every = 1;  ///< The ticks between digests, or 0 for none.

  /// If set, `every` is only the smallest interval. The interval grows during the run, so that
  /// there are at most about a thousand digests up to this tick. It may be `never`.
  std::optional<Tick> thinned_for{};

  /// The tick at which the next digest is due, after one at `tick`.
  [[nodiscard]] Tick next_after(Tick tick) const;
};

/// A hash of every state so far, each with its tick. Two runs' states can differ and then agree
/// again between two digests. The digests miss that, but this hash does not.
class History {
 public:
  /// Call it at the end of every tick. Pass the tick's digest if there is one, to save hashing
  /// again.
  void add(const Simulation& sim, const DigestPlan& plan, const Digest* digest);

  /// Adds a state's hash, without drawing on the allowance.
  void add(Tick tick, std::uint64_t state);

  /// Empty once the allowance for hashing has been used up.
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
