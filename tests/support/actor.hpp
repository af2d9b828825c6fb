// An agent that does whatever a test tells it to.
#pragma once

#include <functional>
#include <lockstep/kernel.hpp>
#include <ostream>

namespace support {

struct Actor {
  std::function<void(lockstep::Self&)> script{};
  static constexpr auto fields = lockstep::fields();

  void act(lockstep::Self& self) const {
    if (script) script(self);
  }
};

inline lockstep::Self self_of(lockstep::Simulation& sim, lockstep::Address agent) {
  const lockstep::detail::World& world = sim.world();
  lockstep::Self running(
      const_cast<lockstep::detail::World&>(world).running(agent, world.population.find(agent)));
  return {running};  // A copy, as a model would keep.
}

/// A simulation in which a test can act as any agent, with the clock advancing only on request.
class Stage {
 public:
  explicit Stage(std::uint64_t seed = 1) : sim(seed) {
    sim.activate([](lockstep::Simulation&) {});
  }

  lockstep::Simulation sim;

  lockstep::Self as(lockstep::Address agent) { return self_of(sim, agent); }

  lockstep::Self launch(lockstep::detail::IsRole auto... roles) {
    return as(sim.launch(Actor{}, roles...));
  }
};

}  // namespace support

namespace lockstep::detail {

inline std::ostream& operator<<(std::ostream& out, Address address) { return out << address.id; }
inline std::ostream& operator<<(std::ostream& out, Outcome outcome) {
  return out << name_of(outcome);
}

}  // namespace lockstep::detail
