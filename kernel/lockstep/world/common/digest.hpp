// The digest of a run at one tick: the agents' declared state, the environment, and every event so
// far.
#pragma once

#include <cstdint>
#include <lockstep/values/fields/hasher.hpp>
#include <string>
#include <vector>

namespace lockstep::detail {

struct Digest {
  /// One field of one type ("Ant.x"), one feature ("environment:grass"), or one kind of event
  /// ("event:births", "message:Rumour").
  struct Part {
    std::string name;
    std::uint64_t hash = 0;

    bool operator==(const Part&) const = default;
  };

  std::uint64_t hash = 0;
  std::vector<Part> parts;  ///< By name.
  std::uint64_t state = 0;  ///< The hash of StateHash.

  /// Adds a part, unless nothing has been hashed.
  void add(std::string_view prefix, std::string_view name, const Hasher& hasher) {
    if (!hasher.empty()) parts.push_back({std::string(prefix) += name, hasher.digest()});
  }

  bool operator==(const Digest&) const = default;
};

/// Covers only the agents' fields and the environment. When those are small, it is much cheaper
/// than a digest. It changes only when they do.
struct StateHash {
  std::uint64_t hash = 0;
  std::uint64_t words = 0;  ///< How many were hashed.
};

/// Sixteen hexadecimal digits.
std::string to_hex(std::uint64_t hash);

/// A JSON object of hexadecimal hashes by name.
std::string parts_as_json(const Digest& digest);

}  // namespace lockstep::detail
