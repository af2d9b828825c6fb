// Hands out reusable indices in consecutive stretches, so that what is stored under them is written
// in the order of memory, however randomly it was freed.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace lockstep::detail {

/// Where a message is stored. 0 is nowhere.
using Place = std::uint32_t;

inline constexpr Place longest_stretch = 64;

struct Stretch {
  Place first = 0;
  Place end = 0;
};

class Places {
 public:
  /// One or more vacant places, all below capacity().
  Stretch claim();

  void release(Place place) { vacant_[place / bits] |= std::uint64_t{1} << (place % bits); }

  /// The same, while other threads release theirs.
  void release_concurrently(Place place) {
    std::atomic_ref(vacant_[place / bits])
        .fetch_or(std::uint64_t{1} << (place % bits), std::memory_order_relaxed);
  }

  [[nodiscard]] std::size_t capacity() const { return vacant_.size() * bits; }

 private:
  static constexpr Place bits = longest_stretch;
  static constexpr std::uint64_t all = ~std::uint64_t{0};

  void end_sweep();

  std::vector<std::uint64_t> vacant_{~std::uint64_t{1}};
  std::size_t word_ = 0;  // Sweeps over vacant_.
  bool frugal_ = true;    // Whether this sweep also takes from words that are partly in use.
};

}  // namespace lockstep::detail
