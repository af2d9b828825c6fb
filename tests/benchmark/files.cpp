// The commands on stored runs: in a file of few runs or many, and for a small run or a large one.
#include <fmt/core.h>

#include <map>
#include <models.hpp>

#include "commands.hpp"
#include "embedded.hpp"
#include "workload.hpp"

namespace {

using support::Scratch;

// Two arms of 100 and 101 ants, with their default watchers.
const Scratch& file_of(int runs) {
  static std::map<int, Scratch> files;
  if (files.contains(runs)) return files[runs];
  const Scratch& scratch = files[runs];
  scratch.write("s.json", fmt::format(R"({{"model": "ants", "seed": 1, "replicates": {},
                                          "sweep": {{"ants": [100, 101]}}}})",
                                      runs / 2));
  command_time("sweep s.json", scratch);
  return scratch;
}

// The command adds a run, which is then deleted.
std::function<double(const Scratch&)> adding(const char* command) {
  return [=](const Scratch& file) {
    const double time = command_time(command, file);
    command_time("delete last", file);
    return time;
  };
}

double recording_time(const Scratch& file) {
  const lockstep::Model ants = lockstep::models::ants();
  const double time =
      1e3 * seconds_to_record(ants, lockstep::detail::Json::object(), ants.ticks, file);
  command_time("delete last", file);
  return time;
}

double deleting_time(const Scratch& file) {
  run("ants", file);
  return command_time("delete last", file);
}

double query_time(const Scratch& file) {
  return 1e3 * seconds_for([&] {
           support::Sql(file / "runs.db")("SELECT avg(x) FROM samples_positions WHERE run = 7");
         });
}

void add_crowded(const std::string& name, const std::function<double(const Scratch&)>& time,
                 std::vector<Workload>& all) {
  const std::string few = "10 runs/" + name;
  all.push_back({few, "ms", [=] { return time(file_of(10)); }});
  all.push_back({"1000 runs/" + name, "ms", [=] { return time(file_of(1000)); }, few});
}

void write_gossip(int agents, const Scratch& scratch) {
  scratch.write("e.json", fmt::format(R"({{"model": "gossip", "seed": 1, "ticks": 30,
                                          "params": {{"agents": {}}}}})",
                                      agents));
}

// Of a run that is marked as if it had been interrupted halfway.
double resuming_time(int agents) {
  const Scratch scratch;
  write_gossip(agents, scratch);
  run("e.json --ticks 15", scratch);
  support::Sql(scratch / "runs.db")(
      "UPDATE runs SET status = 'interrupted', experiment = json_set(experiment, '$.ticks', 30)");
  return 1e3 * seconds_for([&] { output_of({LOCKSTEP_PROGRAM, "resume", "1"}, scratch.folder()); });
}

// Each command on a whole run, as a multiple of the time to run it.
void add_reruns(int agents, std::vector<Workload>& all) {
  const auto timed = [=](const char* before, const char* command) {
    return [=] {
      const Scratch scratch;
      write_gossip(agents, scratch);
      scratch.write("q.sql", "SELECT sent, count(*) FROM messages WHERE run = 1 GROUP BY sent");
      command_time(before, scratch);
      return command_time(command, scratch, "");
    };
  };
  const std::string name = fmt::format("gossip of {}/", agents);
  all.push_back({name + "run", "ms", timed("models", "run e.json")});
  all.push_back({name + "resume 1", "ms", [=] { return resuming_time(agents); }, name + "run"});
  for (const auto& [before, command] : {std::pair{"run e.json", "replay 1"},
                                        {"verify e.json --update", "verify e.json"},
                                        {"models", "audit e.json"},
                                        {"run e.json", "export graph -o graph.xml"},
                                        {"run e.json", "export trace -o trace.json"},
                                        {"run e.json", "query --file q.sql"},
                                        {"run e.json", "report 1"}}) {
    all.push_back({name + command, "ms", timed(before, command), name + "run"});
  }
}

double rebuild_seconds() {
  static const Scratch scratch;
  const auto call = [&](const std::vector<std::string>& words) {
    output_of(words, scratch.folder());
  };
  if (scratch.files().empty()) {
    call({LOCKSTEP_PROGRAM, "new", "."});
    call({"cmake", "-S", ".", "-B", "build", std::string("-DCMAKE_PREFIX_PATH=") + PACKAGE_FOLDER});
    call({"cmake", "--build", "build"});
  }
  scratch.write("model.cpp", support::read_file(scratch / "model.cpp") + "int edit();\n");
  return seconds_for([&] { call({"cmake", "--build", "build"}); });
}

}  // namespace

std::vector<Workload> file_workloads() {
  std::vector<Workload> all{
      {"rebuild/one file", "s", rebuild_seconds, "", Workload::Goal::at_most, 5}};
  add_crowded("run", adding("run ants"), all);
  add_crowded("Recording", recording_time, all);
  add_crowded("replay", adding("replay 7"), all);
  add_crowded("delete", deleting_time, all);
  add_crowded("one run in SQL", query_time, all);
  for (const char* command : {"show 7", "compare 7 8", "export samples 7 -o out.csv", "report 7",
                              "schema", "runs", "summary", "compare --groups ants=100 ants=101"}) {
    add_crowded(command, [=](const Scratch& file) { return command_time(command, file); }, all);
  }
  for (const int agents : {100, 30'000}) add_reruns(agents, all);
  return all;
}
