// Digests, comparisons, exports, reports, sweeps and merging.
#include <fmt/core.h>

#include <lockstep/kernel.hpp>
#include <models.hpp>

#include "commands.hpp"
#include "workload.hpp"

namespace {

using enum Workload::Goal;
using support::Scratch;

constexpr const char* small_runs =
    R"({"model": "ants", "seed": 1, "ticks": 10, "watchers": ["stats"], )";

// Runs of 20 M rows each. The third differs from the others in one value at tick 137.
const Scratch& large_runs() {
  static const Scratch scratch;
  if (std::filesystem::exists(scratch / "runs.db")) return scratch;
  for (const std::string set :
       {"", "", R"({"tick": 137, "agent": 5000, "field": "x", "value": 0})"}) {
    scratch.write(
        "e.json",
        R"({"model": "ants", "ticks": 199, "params": {"ants": 1e5}, "watchers": ["samples"], "set": [)" +
            set + "]}");
    run("e.json", scratch);
  }
  run("ants -p ants=100000 --ticks 19 --watch samples", scratch);
  return scratch;
}

const Scratch& many_runs() {
  static const Scratch scratch;
  if (std::filesystem::exists(scratch / "runs.db")) return scratch;
  scratch.write("s.json", std::string(small_runs) +
                              R"("sweep": {"ants": {"from": 1, "to": 100}}, "replicates": 1000})");
  command_time("sweep s.json", scratch);
  return scratch;
}

double digest_gigabytes_per_second() {
  constexpr int digests = 200;
  const lockstep::detail::Json params{{"ants", 100'000}};
  lockstep::Simulation sim;
  lockstep::models::ants().set_up.configure({params, ""}).apply(sim);
  return digests * 100'000 * 16e-9 / seconds_for([&] {
           for (int i = 0; i < digests; ++i) std::ignore = sim.digest();
         });
}

// The time with a model's default digests, over that with none.
std::function<double()> digest_cost(const std::string& arguments) {
  return [=] {
    const auto seconds = [&](const char* more) {
      return run(arguments + " --threads 1 --no-watch" + more)["step_seconds"].get<double>();
    };
    return seconds("") / seconds(" --fingerprint-every 0");
  };
}

std::function<double()> sweep_rate(const std::string& plan, double runs,
                                   const std::string& options) {
  return [=] {
    const Scratch scratch;
    scratch.write("s.json", plan);
    return 1e3 * runs / command_time("sweep s.json " + options, scratch);
  };
}

// The time to record 20 M values in this many runs, over the time to merge them.
std::function<double()> merging(int runs) {
  return [=] {
    const Scratch scratch;
    double recording = 0;
    for (int i = 0; i < runs; ++i)
      recording += command_time(
          fmt::format("run ants -p ants={} --ticks 99 --watch samples", 100'000 / runs), scratch);
    return recording / command_time("merge runs.db --db merged.db", scratch);
  };
}

// Millions of rows a second, from a command that writes 2 M of them as CSV.
std::function<double()> csv_rate(const std::vector<std::string>& words) {
  return [=] {
    const auto& folder = large_runs().folder();
    return 2 / seconds_for([&] { output_of(words, folder); });
  };
}

}  // namespace

std::vector<Workload> study_workloads() {
  const char* const meadow =
      "wolf_sheep -p size=100 -p sheep=1000 -p wolves=500 -p regrowth=10 -p sheep_birth=0.4 -p "
      "wolf_birth=0.2";
  const std::string heavy =
      R"({"model": "flocking", "seed": 1, "watchers": [], "params": {"birds": 2000, "size": 300}, "replicates": 80})";
  std::vector<Workload> all{
      {"compare/identical, 20 M rows", "ms",
       [] { return command_time("compare 1 2", large_runs()); }, "", at_most, 100},
      {"compare/different, 20 M rows", "ms",
       [] { return command_time("compare 1 3", large_runs()); }, "", at_most, 1000},
      {"export/csv", "M rows/s",
       csv_rate({LOCKSTEP_PROGRAM, "export", "samples", "4", "-o", "/dev/null"}), "export/sqlite3",
       at_least, 2},
      {"export/sqlite3", "M rows/s",
       csv_rate({"sqlite3", "-csv", "-header", "runs.db", ".output /dev/null",
                 "SELECT * FROM samples_ant WHERE run = 4"})},
      {"export/one agent of 20 M rows", "ms",
       [] { return command_time("export samples 1 --agent 77777", large_runs()); }, "", at_most,
       50},
      {"report/20 M rows", "ms", [] { return command_time("report 1", large_runs()); }, "", at_most,
       3000},
      {"report/size", "MB",
       [] {
         command_time("report 1", large_runs());
         return 1e-6 *
                static_cast<double>(std::filesystem::file_size(large_runs() / "report.html"));
       },
       "", at_most, 10},
      {"digest/numeric state", "GB/s", digest_gigabytes_per_second, "", at_least, 5},
      {"sweep/small runs", "runs/s",
       sweep_rate(std::string(small_runs) + R"("replicates": 1e4})", 1e4, ""), "sweep/Mesa",
       at_least, 10},
      {"sweep/1 job", "runs/s", sweep_rate(heavy, 80, "--jobs 1")},
      {"sweep/2 jobs", "runs/s", sweep_rate(heavy, 80, "--jobs 2"), "sweep/1 job", at_least, 1.8},
      {"merge/20 runs", "x recording", merging(20), "", at_least, 1},
      {"merge/one run", "x recording", merging(1), "", at_least, 1},
      {"many/runs", "ms", [] { return command_time("runs", many_runs(), ""); }, "", at_most, 1000},
      {"many/summary", "ms", [] { return command_time("summary", many_runs()); }, "", at_most,
       1000},
      {"many/summary view, one metric", "ms",
       [] {
         const support::Sql sql(many_runs() / "runs.db");
         return 1e3 * seconds_for(
                          [&] { sql("SELECT * FROM sweep_summary WHERE metric = 'ant.x.mean'"); });
       },
       "", at_most, 1000}};
  for (const std::string arguments :
       {"ants -p ants=100000 --ticks 1000", "gossip -p agents=10000 --ticks 300",
        "factorial -p n=20 -p multipliers=1000 -p strategy=contract-net", "relay",
        "bank -p customers=2e5", "schelling -p size=100 -p agents=8000 -p radius=2 -p min_same=8",
        "flocking -p size=150 -p birds=400 -p vision=15", meadow, "bees -p bees=100000",
        "termites -p size=200 -p termites=2000"}) {
    all.push_back({"digest/" + arguments.substr(0, arguments.find(' ')), "x time without",
                   digest_cost(arguments), "", at_most, 1.25});
  }
  return all;
}
