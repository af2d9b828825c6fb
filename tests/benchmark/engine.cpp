// Stepping, the post and recording, through the C++ API, the command line and SQL.
#include <lockstep/kernel.hpp>
#include <models.hpp>

#include "commands.hpp"
#include "workload.hpp"

namespace {

using enum Workload::Goal;
using lockstep::Tick;
using support::Scratch;

double ticks_per_second(
    const lockstep::Model& model, const lockstep::detail::Json& params, Tick ticks,
    lockstep::detail::InstructionSet widest = lockstep::detail::InstructionSet::avx512) {
  lockstep::Simulation sim(1, widest);
  model.set_up.configure({params, ""}).apply(sim);
  sim.step();
  return static_cast<double>(ticks) / seconds_for([&] { sim.run(ticks + 1); });
}

// Two identical runs of 10 M values each.
const Scratch& recorded() {
  static const Scratch scratch;
  while (!std::filesystem::exists(scratch / "runs.db") ||
         support::Sql(scratch / "runs.db").value("SELECT count(*) FROM runs") < 2) {
    run("ants -p ants=100000 --ticks 49 --watch samples --fingerprint-every 1", scratch);
  }
  return scratch;
}

std::function<double()> query_time(const std::string& statement) {
  return [=] {
    const support::Sql sql(recorded() / "runs.db");
    return 1e3 * seconds_for([&] { sql(statement); });
  };
}

}  // namespace

std::vector<Workload> engine_workloads() {
  using lockstep::models::ants;
  using lockstep::models::gossip;
  const double stepping =
      lockstep::detail::widest_instruction_set() == lockstep::detail::InstructionSet::avx512 ? 2
                                                                                             : 0.9;
  return {
      {"step/api", "M steps/s",
       [] { return 0.1 * ticks_per_second(ants(), {{"ants", 100'000}}, 1000); }, "step", at_least,
       stepping},
      {"step/api without AVX", "M steps/s",
       [] {
         return 0.1 * ticks_per_second(ants(), {{"ants", 100'000}}, 1000,
                                       lockstep::detail::InstructionSet::baseline);
       },
       "step", at_least, 0.9},
      {"step/cli", "M steps/s",
       rate(100, "ants -p ants=100000 --ticks 1000 --no-watch", "step_seconds"), "step", at_least,
       stepping},
      {"step/cli 10 M ants", "M steps/s",
       rate(200, "ants -p ants=1e7 --ticks 20 --no-watch", "step_seconds"), "step"},
      {"step/api 10 ants", "M steps/s",
       [] { return 1e-5 * ticks_per_second(ants(), {{"ants", 10}}, 2'000'000); }, "step"},
      {"step/memory of 10 M ants", "MiB", peak_memory("ants -p ants=1e7 --ticks 2 --watch stats"),
       "", at_most, 1024},
      {"post/api", "M messages/s",
       [] { return 0.01 * ticks_per_second(gossip(), {{"agents", 10'000}}, 1000); }, "post",
       at_least, 0.7},
      {"post/cli", "M messages/s",
       rate(10, "gossip -p agents=10000 --ticks 1000 --no-watch", "step_seconds"), "post", at_least,
       0.7},
      {"post/cli 1 M agents", "M messages/s",
       rate(10, "gossip -p agents=1e6 --ticks 10 --no-watch", "step_seconds"), "post", at_least,
       0.3},
      {"record/samples", "M values/s",
       rate(20, "ants -p ants=100000 --ticks 99 --watch samples", "seconds"), "record", at_least,
       2.5},
      {"record/samples of 100 ants", "M values/s",
       rate(4, "ants --ticks 19999 --watch samples", "seconds"), "record"},
      {"record/messages", "M messages/s",
       rate(3, "gossip -p agents=10000 --ticks 300 --watch messages", "seconds"), "record",
       at_least, 0.7},
      {"record/size", "bytes/value",
       [] {
         return static_cast<double>(std::filesystem::file_size(recorded() / "runs.db")) / 20e6;
       },
       "", at_most, 14},
      {"record/memory over 200 ticks", "MiB", peak_memory("ants -p ants=100000 --ticks 200"), "",
       at_most, 100},
      {"cli/run ants", "ms", [] { return command_time("run ants", {}); }, "", at_most, 50},
      {"cli/compare", "ms", [] { return command_time("compare 1 2", recorded()); }},
      {"sql/one tick", "ms",
       query_time("SELECT avg(x) FROM samples_ant WHERE run = 2 AND tick = 37")},
      {"sql/one run", "ms", query_time("SELECT avg(x) FROM samples_ant WHERE run = 2")},
      {"sql/one agent", "ms", query_time("SELECT avg(x) FROM samples_ant WHERE agent = 12")},
      {"sql/two runs joined", "ms",
       query_time("SELECT max(abs(a.x - b.x)) FROM samples_ant a JOIN samples_ant b "
                  "USING (tick, agent) WHERE a.run = 1 AND b.run = 2")},
  };
}
