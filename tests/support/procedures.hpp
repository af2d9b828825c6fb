// A fixture for procedures, which note what happens to them and when.
#pragma once

#include <support/actor.hpp>
#include <support/expect.hpp>

namespace support {

struct ProcedureTest : testing::Test {
  std::vector<std::string> notes;  // Before the simulation, whose frames use it as they unwind.
  lockstep::Simulation sim{1};
  lockstep::Self self = launch();

  lockstep::Self launch() { return self_of(sim, sim.launch(Actor{})); }

  void note(const auto& what) { notes.push_back(fmt::format("{}: {}", sim.now(), what)); }

  /// Notes its own destruction.
  std::shared_ptr<void> guard(const char* name) {
    return {nullptr, [=, this](void*) { note(fmt::format("~{}", name)); }};
  }

  lockstep::Procedure<int> give(int value, lockstep::Tick after, const char* name = nullptr) {
    const auto held = name != nullptr ? guard(name) : nullptr;
    co_await self.sleep(after);
    co_return value;
  }

  lockstep::Procedure<int> fail(const char* why, lockstep::Tick after) {
    co_await self.sleep(after);
    throw std::runtime_error(why);
  }

  /// Runs a lambda procedure until nothing more happens. It must get to its end.
  void play(auto procedure) {
    const auto future = self.spawn(std::move(procedure));
    sim.run();
    ASSERT_TRUE(future.done());
    future.get();
  }
};

}  // namespace support
