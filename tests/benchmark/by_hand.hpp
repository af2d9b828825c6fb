// The three reference models, each written by hand for its own rules, with no ids, checks or
// watching. They are the yardsticks of the spatial workloads.
#pragma once

#include <cstdint>

namespace by_hand {

struct Result {
  double milliseconds = 0;  ///< Without the set-up.
  double outcome = 0;  ///< The share that is happy, the mean of neighbours, or the animals left.
};

Result schelling(std::uint64_t seed, int size, int agents, int radius, int min_same);
Result flocking(std::uint64_t seed, double size, int birds, double vision);
Result wolf_sheep(std::uint64_t seed, int size, int sheep, int wolves, int regrowth,
                  double sheep_birth, double wolf_birth);

}  // namespace by_hand
