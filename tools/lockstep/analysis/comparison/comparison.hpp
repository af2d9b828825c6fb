// Compares two stored runs by what they were given, and by every digest that they both have.
#pragma once

#include <array>
#include <lockstep/core/identity.hpp>
#include <lockstep/experiments/stored/divergence.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>
#include <vector>

namespace lockstep::detail {

/// What vouches for the ticks of two runs that are identical.
enum class Proof : std::uint8_t { digests, rerun, same_code_and_inputs };

constexpr auto enum_names(Proof /*tag*/) {
  return std::array{"digests", "rerun", "same code and inputs"};
}

struct Comparison {
  std::vector<Difference> inputs;  ///< Model, seed, tick limit, interventions and files.
  std::vector<Difference> params;
  std::vector<Difference> provenance;
  std::int64_t digests_checked = 0;
  bool has_gaps = false;  ///< Whether a tick before the divergence, or the end, went unchecked.
  std::optional<Divergence> divergence;
  Proof proof = Proof::digests;

  /// Of the last digest that both have: its tick, and the parts that differ there.
  Tick last_shared = -1;
  std::vector<std::string> last_parts;
};

Comparison compare(const StoredRun& a, const StoredRun& b);

/// The parts that differ in any digest that both runs have, each with the last such tick.
std::map<std::string, Tick> differing_parts(const StoredRun& a, const StoredRun& b);

/// Set if the runs differ in length, status or error.
std::optional<Divergence> compare_endings(const StoredRun& a, const StoredRun& b);

}  // namespace lockstep::detail
