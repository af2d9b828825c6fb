// Exit code 0 needs all the evidence: of `compare`, `resume`, `verify`, and models that go wrong.
#include <csignal>
#include <lockstep/analysis/statistics/inference.hpp>
#include <lockstep/recording.hpp>
#include <support/weeks.hpp>

namespace {

using support::Exit;
using support::Json;
using support::Words;

struct Verdicts : support::WeeksTest {
  [[nodiscard]] Json gate(Words options, int code) const {
    options.insert(options.begin(), {"compare", "--groups"});
    return week(1, std::move(options), code);
  }

  void sweep_both(const std::string& keys, int second_code) const {
    plan(keys);
    sweep(1, {"--db", "old.db"});
    sweep(2, {"--db", "new.db"}, second_code);
  }
};

TEST_F(Verdicts, ASideWithFailuresOfItsOwnDoesNotPassTheGate) {
  sweep_both(R"("params": {"change": "crash"}, "replicates": 30)", 3);
  for (const Words& sides : {Words{"old.db", "new.db"}, Words{"new.db", "old.db"}})
    EXPECT_EQ(gate({sides[0], sides[1], "--margin", "level=1%"}, 1)["verdict"], "different");
  const Json failure = gate({"old.db", "new.db"}, 1)["b"]["failures"][0];
  EXPECT_THAT(failure["error"].get<std::string>(),
              HasSubstr("tick 5: agent 7 (Cell): the process died of signal 6"));
}

TEST_F(Verdicts, TheSameFailuresOnBothSidesPassButMissingRunsDoNot) {
  plan(R"("params": {"trouble": "sometimes"}, "replicates": 30)");
  sweep(1, {"--db", "old.db"}, 3);
  sweep(2, {"--db", "new.db", "--shard", "1/2"}, 3);
  EXPECT_EQ(gate({"old.db", "new.db", "--margin", "1%"}, 1)["b"]["missing"], 15);
  sweep(2, {"--db", "new.db"}, 3);
  EXPECT_EQ(gate({"old.db", "new.db", "--margin", "1%"}, 0)["verdict"], "equivalent");
}

TEST_F(Verdicts, AMetricUnderAMarginMustBeOnBothSidesAndAtOnePoint) {
  sweep_both(
      R"("params": {"change": "no_metric"}, "watchers": ["stats:role=cell"], "replicates": 6)", 0);
  for (const char* margin : {"5%", "constant=1", "con*=1"})
    EXPECT_EQ(gate({"old.db", "new.db", "--margin", margin}, 1)["verdict"], "cannot tell")
        << margin;
  EXPECT_EQ(gate({"old.db", "new.db", "--margin", "level=1"}, 0)["verdict"], "equivalent");
  EXPECT_EQ(gate({"old.db", "new.db"}, 0)["one_sided"], R"(["constant"])"_json);
  sweep(1, {"--db", "short.db", "--watch", "stats:role=cell,to=5"});
  EXPECT_EQ(gate({"old.db", "short.db", "--margin", "cell.count=1"}, 1)["verdict"], "cannot tell");
  EXPECT_EQ(gate({"old.db", "short.db", "--margin", "cell.count=1", "--tick", "5"}, 0)["verdict"],
            "equivalent");
}

TEST_F(Verdicts, ConstantMetricsDoNotDiluteTheCorrection) {
  plan(R"("replicates": 8)");
  sweep(1, {"--label", "a"});
  sweep(1, {"--label", "b", "--seed", "2"});
  const Json level = gate({"a", "b"}, 0)["metrics"].at(1);
  EXPECT_EQ(level["name"], "level");
  EXPECT_EQ(level["p_corrected"], level["p"]);
}

// The reference values are SciPy's.
TEST(Inference, FishersExactTest) {
  EXPECT_NEAR(lockstep::detail::p_value_of_shares(1, 12, 9, 12), 0.0027594561852200836, 1e-14);
  EXPECT_NEAR(lockstep::detail::p_value_of_shares(3, 50, 0, 20), 0.5524296675191814, 1e-12);
  EXPECT_NEAR(lockstep::detail::p_value_of_shares(0, 100'000, 90'000, 100'000), 0, 1e-300);
}

TEST_F(Verdicts, OutsideNumbersCanBeOneSide) {
  plan(R"("replicates": 20)");
  sweep(1);
  scratch.write("field.csv",
                "\xEF\xBB\xBFsite;level;run\r\nA;99,5;1\r\nB;100,25;2\r\nC;101;3\r\nD;NA;4\r\nE;99;"
                "5\r\nF;100,25;6\r\n");
  const Json result = gate({"runs.db", "field.csv", "--margin", "2%"}, 0);
  EXPECT_EQ(result["paired"], false);
  ASSERT_EQ(result["metrics"].size(), 1);
  EXPECT_EQ(Json({result["metrics"][0]["n_b"], result["metrics"][0]["mean_b"]}), "[5, 100]"_json);
  ASSERT_EQ(week(1, {"export", "final_metrics", "runs.db", "-o", "long.csv"}).code, 0);
  EXPECT_NEAR(gate({"long.csv", "runs.db"}, 0)["metrics"][1]["difference"], 0, 1e-12);

  scratch.write("typo.csv", "levl,level\n1,100\n2,100\n3,101\n4,99\n5,100\n");
  EXPECT_EQ(gate({"runs.db", "typo.csv", "--margin", "5%"}, 1)["verdict"], "cannot tell");
  for (const auto& [table, message] :
       {std::pair{"site,level\nA,99\nB,101\nTotal,200\n", "line 4, column 'site'"},
        {"level,constant\n99 kg,2\n101 kg,2\n", "'99 kg' is not a number"},
        {"run,tick,level\n1,1,99\n1,2,100\n", "--tick"},
        {"tick,name,value\n1,level,99\n2,level,100\n", "--tick"}}) {
    scratch.write("unclear.csv", table);
    EXPECT_THAT(week(1, {"compare", "--groups", "runs.db", "unclear.csv"}).err, HasSubstr(message));
  }
  scratch.write("slip.csv", "level\n100\n1O1\n");
  EXPECT_THAT(week(1, {"compare", "--groups", "runs.db", "slip.csv"}).err,
              HasSubstr("line 3, column 'level'"));
}

TEST_F(Verdicts, IdenticalNeedsEveryTickAndTheAdviceGivesTheProof) {
  const Words large{
      "run", "dish", "--seed", "1", "-p", "cells=60000", "-p", "change=blip", "--fingerprint-every",
      "20"};
  for (const int number : {1, 2, 2}) week(number, large, 0);
  EXPECT_EQ(week(1, {"compare", "2", "3"}, 0)["proof"], "same code and inputs");
  const Json doubt = week(2, {"compare", "1", "2"}, 1);
  EXPECT_EQ(doubt["verdict"], "cannot tell");
  for (const int number : {1, 2}) {
    std::string line = doubt["unseen"].at(doubt["unseen"].size() - 3 + number);
    line.replace(line.find("PROGRAM"), 7, number == 1 ? WEEK1_PROGRAM : WEEK2_PROGRAM);
    ASSERT_EQ(call("sh", {"-c", line}).code, 0) << line;
  }
  EXPECT_EQ(week(2, {"compare", "4", "5"}, 1)["divergence"]["tick"], 4);

  // A parameter that changes nothing: only the build that made both runs can show that.
  Words other = large;
  other.insert(other.end(), {"-p", "share=0.5"});
  week(2, other, 0);
  EXPECT_EQ(week(2, {"compare", "2", "6"}, 0)["proof"], "rerun");
  EXPECT_EQ(week(1, {"compare", "2", "6"}, 1)["verdict"], "cannot tell");
}

TEST_F(Verdicts, AToleranceDoesNotPassWhatDiffersAndWasNotRecorded) {
  const auto within = [&](const Words& watchers, int code) {
    for (const char* nudge : {"nudge=0", "nudge=1e-12"}) {
      Words words{"run", "dish", "--seed", "1", "-p", nudge};
      for (const std::string& watcher : watchers) words.insert(words.end(), {"--watch", watcher});
      week(1, words, 0);
    }
    const int last = value("SELECT max(id) FROM runs");
    return week(1, {"compare", std::to_string(last - 1), "last", "--tolerance", "1e-9"},
                code)["unseen"]
        .dump();
  };
  EXPECT_THAT(within({"stats:role=cell"}, 1), HasSubstr("Cell.mass, Shadow.mass"));
  EXPECT_THAT(within({"samples:role=cell"}, 1), HasSubstr("differ in Shadow.mass"));
  EXPECT_THAT(within({"samples:role=cell,to=5"}, 1), HasSubstr("Cell.mass"));
  EXPECT_EQ(within({"samples:role=cell,every=7", "samples:role=shadow"}, 0), "[]");
}

TEST_F(Verdicts, ARunThatAnotherBuildResumesSaysSoAndFindsItsFiles) {
  std::filesystem::create_directories(scratch / "study");
  std::filesystem::create_directories(scratch / "elsewhere");
  scratch.write("study/price.txt", "10");
  scratch.write("elsewhere/price.txt", "666");
  for (const std::string change : {"late", "blip"}) {
    scratch.write(
        "study/e.json",
        R"({"model": "dish", "seed": 1, "fingerprint_every": 5, "params": {"trouble": "slow", "prices": "price.txt", "change": ")" +
            change + "\"}}");
    support::Process first({WEEK1_PROGRAM, "run", "study/e.json", "--interactive"},
                           scratch.folder(), "run 6\n");
    ASSERT_EQ(first.wait().code, 0);
  }
  std::ignore = sql(
      "UPDATE runs SET status = 'interrupted', experiment = json_set(experiment, '$.ticks', 20)");
  const Exit resumed =
      support::Process({WEEK2_PROGRAM, "resume", "../runs.db:1"}, scratch / "elsewhere").wait();
  EXPECT_EQ(resumed.code, 0) << resumed.err;
  EXPECT_THAT(resumed.err, HasSubstr("now counts as its own"));
  EXPECT_EQ(value("SELECT value FROM final_metrics WHERE run = 1 AND name = 'price'"), 10);
  EXPECT_EQ(
      sql("SELECT a.build_id != b.build_id, a.earlier_builds ->> '$[0].build_id' = b.build_id, "
          "a.earlier_builds ->> '$[0].to_tick' FROM runs a, runs b WHERE a.id = 1 AND b.id = 2"),
      "[[1, 1, 6]]"_json);
  // The second run differed at tick 4 alone, where it has no digest.
  for (const char* command : {"resume", "replay"}) EXPECT_EQ(week(2, {command, "2"}).code, 1);
}

TEST_F(Verdicts, AModelThatExitsOrCrashesIsPlaced) {
  for (const auto& [trouble, error] : std::vector<std::pair<std::string, std::string>>{
           {"exit", "tick 5: agent 7 (Cell): the process exited with code 0"},
           {"exit_at_once", "tick 5: agent 7 (Cell): the process exited with code 0"},
           {"exit_in_procedure", "tick 5: agent 7 (Cell): the process exited with code 0"},
           {"abort", "tick 5: agent 7 (Cell): the process died of signal 6"},
           {"abort_at_the_end", "the process died of signal 6"},
           {"overflow", "tick 5: agent 7 (Cell): the process died of signal 11"}}) {
    const Exit exit = call("env", {"ASAN_OPTIONS=handle_segv=0", WEEK1_PROGRAM, "run", "dish", "-p",
                                   "trouble=" + trouble, "--json"});
    EXPECT_EQ(exit.code, 3);
    EXPECT_EQ(exit.json()["status"], "crashed");
    EXPECT_THAT(exit.err, HasSubstr(error));
    EXPECT_THAT(value("SELECT error FROM runs ORDER BY id DESC").get<std::string>(),
                HasSubstr(error));
  }
  const Exit early = week(1, {"run", "dish", "-p", "trouble=exit_in_set_up"});
  EXPECT_EQ(early.code, 3);
  EXPECT_THAT(early.err, HasSubstr("set-up: the process exited with code 0"));
  EXPECT_EQ(week(1, {"run", "dish", "-p", "trouble=exit", "--db", ":memory:"}).code, 3);
}

TEST_F(Verdicts, AFinalMetricIsNotStaleAndHasOneAuthor) {
  week(1, {"run", "dish", "-p", "trouble=nan", "--watch", "stats:role=cell"}, 0);
  EXPECT_EQ(sql("SELECT tick, value FROM metrics WHERE name LIKE '%nans'"), "[[3, 10]]"_json);
  EXPECT_EQ(value("SELECT count(*) FROM final_metrics WHERE name LIKE '%nans'"), 0);
  const Json clash =
      week(1, {"run", "dish", "-p", "trouble=clash", "--watch", "stats:role=cell"}, 3);
  EXPECT_THAT(clash["error"].get<std::string>(), HasSubstr("both have a metric 'cell.count'"));
  week(1, {"run", "dish", "-p", "trouble=clash", "--watch", "stats:role=cell,name=dish"}, 0);
}

TEST_F(Verdicts, AMetricJustBeforeTheRecordingClosesIsKeptAndCompared) {
  for (const int score : {1, 2}) {
    lockstep::Simulation sim(1);
    sim.activate([](lockstep::Simulation&) {});
    lockstep::Recording recording(sim, scratch / "runs.db", {.model = "own"});
    sim.run(3);
    sim.report("score", score);
    recording.close();
  }
  EXPECT_EQ(sql("SELECT tick, value FROM final_metrics"), "[[3, 1], [3, 2]]"_json);
  EXPECT_EQ(week(1, {"compare", "1", "2"}, 1)["divergence"]["metric"], "score");
}

TEST_F(Verdicts, StateBetweenRunsChangesNoResultOfASweep) {
  for (const std::string trouble : {"cache", "rand", "table", "local", "environment"}) {
#ifdef __SANITIZE_ADDRESS__
    if (trouble == "table") continue;  // The sanitizer has a heap of its own.
#endif
    plan(fmt::format(R"("sweep": {{"cells": [1, 2, 3], "nudge": [0, 1, 2]}}, "replicates": 1,
        "label": "{0}", "params": {{"trouble": "{0}"}})",
                     trouble));
    const Exit exit = week(1, {"sweep", "s.json", "--jobs", "1"});
    ASSERT_EQ(exit.code, 0) << exit.err;
    for (const Json& run : sql("SELECT id FROM runs WHERE label = '" + trouble + "'"))
      EXPECT_EQ(week(1, {"replay", "runs.db:" + run[0].dump(), "--db", ":memory:"}).code, 0)
          << trouble << run;
  }
}

TEST_F(Verdicts, ARerunDoesNotOverruleADifferenceThatTheRecordShows) {
  for (const char* variable : {"WEEKS_OTHER=1", "WEEKS_BLIP=1"})
    ASSERT_EQ(call("env", {variable, WEEK1_PROGRAM, "run", "dish", "--seed", "1",
                           "--fingerprint-every", "10"})
                  .code,
              0);
  EXPECT_EQ(week(1, {"compare", "1", "2"}, 1)["verdict"], "different");
}

TEST_F(Verdicts, ARerunThatCrashesStillLeavesAVerdict) {
  for (const char* nudge : {"nudge=0", "nudge=1"})
    week(1, {"run", "dish", "--seed", "3", "-p", "change=crash", "-p", nudge}, 0);
  const Json result = week(2, {"compare", "1", "2"}, 1);
  EXPECT_EQ(result["verdict"], "different");
  EXPECT_THAT(result["unseen"].dump(), HasSubstr("tick 5: the process died of signal 6"));
}

TEST_F(Verdicts, TasksThatALauncherHasNotConnectedRefuseUnlessEachHasAShare) {
  plan(R"("replicates": 6)");
  const auto task = [&](Words variables, const Words& options) {
    variables.insert(variables.end(), {WEEK1_PROGRAM, "sweep", "s.json"});
    variables.insert(variables.end(), options.begin(), options.end());
    return call("env", variables);
  };
  for (const Words& variables : {Words{"SLURM_STEP_NUM_TASKS=3", "SLURM_PROCID=0"},
                                 Words{"PMIX_RANK=0", "SLURM_NTASKS=3"}, Words{"PMI_RANK=2"}})
    expect_refusal(task(variables, {}), "each would do the whole sweep");
  EXPECT_EQ(task({"SLURM_STEP_NUM_TASKS=3"}, {"--shard", "2/3"}).code, 0);
  EXPECT_EQ(value("SELECT count(*) FROM runs"), 2);
  // A batch script that has been given several tasks is one process.
  EXPECT_EQ(task({"SLURM_NTASKS=128", "SLURM_PROCID=0"}, {}).code, 0);
}

}  // namespace
