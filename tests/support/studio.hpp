// A simulation that is recorded into a real file.
#pragma once

#include <lockstep/experiments/running/run_controller.hpp>
#include <sstream>
#include <support/actor.hpp>
#include <support/expect.hpp>
#include <support/scratch.hpp>

namespace support {

struct Studio : Stage {
  explicit Studio(std::string file) : file(std::move(file)) {}

  std::string file;
  std::ostringstream console;
  lockstep::Catalog catalog{{{.name = "test", .set_up = +[](lockstep::Simulation&) {}}}};
  lockstep::detail::RunController controller{
      lockstep::detail::resolve({{"model", "test"},
                                 {"fingerprint_every", 1},
                                 {"watchers", lockstep::detail::Json::array()}},
                                catalog),
      {.db = file, .console = &console},
      &sim};
  lockstep::Watching& watching = (controller.set_up(), controller.watching());
  lockstep::Recorder& recorder = watching.recorder;

  void watch(const std::string& type, const char* params = "{}", lockstep::Schedule schedule = {}) {
    watching.schedule = schedule;
    const auto types = lockstep::detail::builtin_watchers();
    const lockstep::detail::Json values = lockstep::detail::parse_json(params);
    lockstep::detail::find_named(types, type, "watcher")
        .attach.configure({values, ""})
        .apply(watching);
  }

  lockstep::RunResult record(lockstep::Tick ticks) {
    controller.open();
    if (controller.run_to(ticks)) controller.execute(lockstep::detail::EndRun{});
    return controller.result();
  }

  /// Does something once, during this tick.
  void at(lockstep::Tick tick, std::function<void()> work) {
    sim.activate([work = std::move(work)](lockstep::Simulation&) { work(); },
                 {.from = tick, .to = tick});
  }

  [[nodiscard]] Json sql(const std::string& statement) const { return Sql(file)(statement); }
};

struct StudioTest : testing::Test, Scratch, Studio {
  StudioTest() : Studio(*this / "runs.db") {}

  lockstep::Role role = sim.role("g", "r");
};

}  // namespace support
