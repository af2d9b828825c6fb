// Compares two stored runs by what they were given, and by every digest that they both have.
#pragma once

#include <array>
#include <lockstep/core/identity.hpp>
#include <lockstep/runs/stored_run.hpp>
#include <vector>

namespace lockstep {

/// Something that two runs do not share. The values are JSON text.
struct Difference {
  std::string name;
  std::string a;
  std::string b;
};

struct Divergence {
  enum class Reason : std::uint8_t {
    digest,   ///< The digests at `tick` differ or, if no `parts` do, the states before it.
    values,   ///< Recorded values at `tick` differ.
    length,   ///< Only one run reached `tick`.
    ending,   ///< Both end at `tick`, but not in the same way.
    unknown,  ///< Too little is stored to show that they are the same.
  };

  Reason reason;
  Tick tick = 0;
  Tick last_same = -1;               ///< The last tick before it with equal digests; -1 if none.
  std::vector<std::string> parts{};  ///< The parts of the digest that differ.

  /// Whether the tick before is known to be the same.
  [[nodiscard]] bool exact() const { return last_same >= tick - 1; }
};

constexpr auto enum_names(Divergence::Reason /*tag*/) {
  return std::array{"digest", "values", "length", "ending", "unknown"};
}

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

/// The keys whose values differ between two JSON objects, such as the parts of two digests.
std::vector<std::string> differing_keys(std::string_view a, std::string_view b);

}  // namespace lockstep
