// The digest of a run at one tick: the agents' declared state, the environment, and every event so
// far.
#pragma once

#include <cstdint>
#include <lockstep/agents/population.hpp>
#include <lockstep/environment/environment.hpp>
#include <lockstep/post/post.hpp>
#include <string>
#include <vector>

namespace lockstep {

struct Digest {
  /// One field of one type ("Ant.x"), one feature ("environment:grass"), or one kind of event
  /// ("event:births", "message:Rumour").
  struct Part {
    std::string name;
    std::uint64_t hash = 0;

    bool operator==(const Part&) const = default;
  };

  std::uint64_t hash = 0;
  std::vector<Part> parts;  ///< By name. Those with nothing in them are left out.
  std::uint64_t state = 0;  ///< The hash of StateHash.

  bool operator==(const Digest&) const = default;
};

namespace detail {

/// Of the agents' fields and the environment alone. It is much cheaper than a digest when they are
/// small, and it changes only when they do.
struct StateHash {
  std::uint64_t hash = 0;
  std::uint64_t words = 0;  ///< How many were hashed.
};

}  // namespace detail

/// Sixteen hexadecimal digits.
std::string to_hex(std::uint64_t hash);

/// An object of hexadecimal hashes by name.
std::string parts_as_json(const Digest& digest);

class Digester {
 public:
  Digest digest(const Population& population, const Environment& environment, const Post& post,
                const Journal& journal);
  detail::StateHash state(const Population& population, const Environment& environment);

 private:
  /// Calls visit(scope, separator, name, hash) for each part of the state that is not empty.
  detail::StateHash hash_state(const Population& population, const Environment& environment,
                               auto visit);

  std::vector<std::vector<Hasher>> state_;  // By type, then by field.
  Hasher feature_;
  Hasher whole_;
  std::size_t most_parts_ = 0;
};

}  // namespace lockstep
