// Takes the digests of a world. It keeps its hashers from one digest to the next.
#pragma once

#include <lockstep/world/world.hpp>

namespace lockstep::detail {

class Digester {
 public:
  Digest digest(const World& world);
  StateHash state(const World& world);

 private:
  /// Calls visit(scope, separator, name, hash) for each part of the state that is not empty.
  StateHash hash_state(const Population& population, const Environment& environment, auto visit);

  std::vector<std::vector<Hasher>> state_;  // By type, then by field.
  Hasher feature_;
  Hasher whole_;
  std::size_t most_parts_ = 0;
};

}  // namespace lockstep::detail
