// How a Self refers to its agent's slot. A model may keep a Self after the slot has gone to another
// agent, so each slot counts its occupants, and a kept Self remembers which of them it stands for.
#pragma once

#include <lockstep/core/identity.hpp>
#include <lockstep/values/numbers/random.hpp>

namespace lockstep::detail {

class World;

enum class Life : std::uint8_t { vacant, alive, ending, dead };

struct SlotState {
  Life life : 2 = Life::vacant;
  std::uint32_t occupant : 30 = 0;  ///< Goes up by one when the slot is vacated.
};

/// An agent whose code is about to run. Its slot stays its own until the end of the tick.
struct RunningAgent {
  World& world;
  Address address;
  Slot slot;
  Random& stream;
  const SlotState& state;
};

class Occupancy {
 public:
  explicit Occupancy(const RunningAgent& agent) : state_(&agent.state), slot_(agent.slot) {}
  /// Only a copy can be kept, so the Self that a pass makes pays for no check.
  Occupancy(const Occupancy& other)
      : state_(other.state_),
        slot_(other.slot_),
        occupant_(other.occupant_ == running ? std::uint32_t{state_->occupant} : other.occupant_) {}
  Occupancy& operator=(const Occupancy&) = delete;

  [[nodiscard]] bool is_over() const {
    return occupant_ != running && occupant_ != state_->occupant;
  }
  [[nodiscard]] bool alive() const { return !is_over() && state_->life != Life::dead; }
  /// no_slot once it is over.
  [[nodiscard]] Slot slot() const { return is_over() ? no_slot : slot_; }

 private:
  static constexpr std::uint32_t running = ~std::uint32_t{0};

  const SlotState* state_;
  Slot slot_;
  std::uint32_t occupant_ = running;
};

/// The type of `self.random`. It acts as a Random&, but never reaches another agent's stream.
class OwnRandom {
 public:
  explicit OwnRandom(const RunningAgent& agent) : stream_(&agent.stream), occupancy_(agent) {}

  operator Random&() const { return stream(); }
  Random* operator&() const { return &stream(); }

  std::uint64_t bits() const { return stream().bits(); }
  double uniform() const { return stream().uniform(); }
  double uniform(double low, double high) const { return stream().uniform(low, high); }
  std::uint64_t below(auto bound) const { return stream().below(bound); }
  std::int64_t integer(Whole<std::int64_t> low, Whole<std::int64_t> high) const {
    return stream().integer(low, high);
  }
  bool bernoulli(double probability) const { return stream().bernoulli(probability); }
  double normal(double mean = 0, double sd = 1) const { return stream().normal(mean, sd); }
  double exponential(double rate = 1) const { return stream().exponential(rate); }
  std::int64_t poisson(double mean) const { return stream().poisson(mean); }
  std::size_t weighted(std::span<const double> weights) const { return stream().weighted(weights); }
  template <class Items>
  decltype(auto) pick(Items&& items) const {
    return stream().pick(std::forward<Items>(items));
  }
  void shuffle(auto& items) const { stream().shuffle(items); }

 private:
  friend class SelfBase;

  [[nodiscard]] Random& stream() const {
    if (occupancy_.is_over()) [[unlikely]]
      throw std::logic_error("a Self was kept after its agent died, and has no random numbers");
    return *stream_;
  }

  Random* stream_;
  Occupancy occupancy_;
};

/// An agent as an argument: its Address or, which spares a look-up, its `self`.
struct AgentRef {
  AgentRef(Address address, Slot slot = no_slot) : address(address), slot(slot) {}

  Address address;
  Slot slot;  ///< no_slot unless it is known.
};

}  // namespace lockstep::detail
