// Records a model through the C++ API, for a workload.
#pragma once

#include <lockstep/recording.hpp>
#include <support/scratch.hpp>

#include "workload.hpp"

// With its default watchers, from the set-up to the last commit.
inline double seconds_to_record(const lockstep::Model& model, const lockstep::detail::Json& params,
                                lockstep::Tick ticks, const support::Scratch& scratch) {
  lockstep::Simulation sim(1);
  return seconds_for([&] {
    model.set_up.configure({params, ""}).apply(sim);
    lockstep::Recording recording(sim, scratch / "runs.db",
                                  {.model = model.name, .watchers = model.watchers});
    sim.run(ticks);
    recording.close();
  });
}
