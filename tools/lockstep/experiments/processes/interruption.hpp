// While one of these exists, a signal that would end the process pauses the simulation instead, so
// that the run can be closed at a whole tick.
#pragma once

#include <lockstep/api/simulation.hpp>

namespace lockstep::detail {

/// Makes a write to a closed pipe fail, rather than end the process without a word.
void note_closed_pipes();
bool pipe_has_closed();

class Interruption {
 public:
  /// Without a simulation, it only notes the signal.
  explicit Interruption(Simulation* sim);

  /// Changes the simulation that is paused, and pauses it if the signal has come.
  static void follow(Simulation* sim);

  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  /// The signal that came, or 0.
  [[nodiscard]] static int signal();

  /// Forgets it, once it has been dealt with.
  static void clear();
};

}  // namespace lockstep::detail
