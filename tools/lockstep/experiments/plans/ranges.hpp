// The values that a range in a sweep file stands for: {"from", "to"} with a "step" or a "count".
#pragma once

#include <lockstep/values/input/input.hpp>
#include <lockstep/values/numbers/random.hpp>

namespace lockstep::detail {

inline constexpr std::int64_t most_sweep_runs = 1'000'000;

/// Both ends are included. `whole` is for a parameter that is an integer.
std::vector<Json> values_in_range(const Input& range, bool whole);

/// For a Latin hypercube: one value from each of `count` equal strata, in a random order.
std::vector<Json> strata_of_range(const Input& range, bool whole, std::size_t count, Random random);

}  // namespace lockstep::detail
