// Compares two stored runs exactly, by every digest that they both have.
#pragma once

#include <array>
#include <lockstep/analysis/stored_run.hpp>
#include <lockstep/core/identity.hpp>
#include <vector>

namespace lockstep {

/// An input that two runs do not share. The values are JSON text.
struct Difference {
  std::string name;
  std::string a;
  std::string b;
};

struct Divergence {
  enum class Reason : std::uint8_t {
    digest,   ///< The digests at `tick` differ.
    length,   ///< Only one run reached `tick`.
    ending,   ///< Both end at `tick`, but not in the same way.
    unknown,  ///< A fingerprint is missing, so they cannot be shown to be the same.
  };

  Reason reason;
  Tick tick = 0;
  Tick last_same = -1;               ///< The last tick before it with equal digests; -1 if none.
  std::vector<std::string> parts{};  ///< The parts of the digest that differ.

  /// Whether no earlier tick can differ.
  [[nodiscard]] bool exact() const { return last_same >= tick - 1; }
};

constexpr auto enum_names(Divergence::Reason /*tag*/) {
  return std::array{"digest", "length", "ending", "unknown"};
}

struct Comparison {
  std::vector<Difference> inputs;  ///< Model, seed and tick limit.
  std::vector<Difference> params;
  std::int64_t digests_checked = 0;
  std::optional<Divergence> divergence;
};

Comparison compare(const StoredRun& a, const StoredRun& b);

}  // namespace lockstep
