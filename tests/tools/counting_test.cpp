// Which runs count, over weeks in which the code, the files and the watchers change.
#include <csignal>
#include <lockstep/experiments/processes/loaded_code.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <support/weeks.hpp>

namespace {

using support::Exit;
using support::Json;
using support::Words;

using Counting = support::WeeksTest;

TEST_F(Counting, BuildsAreNeverPooledAndTheNewestCountsWhateverItsIds) {
  plan(R"("params": {"change": "shift"}, "label": "study", "replicates": 20)");
  sweep(1, {"--db", "old.db"});
  sweep(2, {"--replicates", "10"});
  week(1, {"merge", "old.db"}, 0);
  const Exit newest = week(1, {"summary", "--json"});
  EXPECT_EQ(each(newest.json(), "runs"), "[10]"_json);
  EXPECT_NEAR(newest.json()[0]["level"], 200, 2);
  EXPECT_THAT(newest.err, HasSubstr("Left out: 20 runs of build"));
  EXPECT_EQ(sql("SELECT n, round(mean, -1) BETWEEN 199 AND 201, newest FROM sweep_summary "
                "WHERE metric = 'level' ORDER BY n"),
            "[[10, 1, 1], [20, 0, 0]]"_json);

  const std::string old_build = value("SELECT build_id FROM runs WHERE id = 30");
  EXPECT_EQ(each(summary({"--all-builds"}), "runs"), "[20, 10]"_json);
  for (const std::string& build : {std::string("previous"), old_build.substr(0, 6)})
    EXPECT_EQ(each(summary({"study,build=" + build}), "build_id"), Json({old_build}));
  EXPECT_EQ(week(1, {"compare", "--groups", "build=previous", "build=latest"}, 1)["verdict"],
            "different");
  const Json exported = week(1, {"export", "final_metrics", "study"}, 0);
  EXPECT_EQ(exported.size(), 10 * 2);
  EXPECT_EQ(exported[0]["build_id"], value("SELECT build_id FROM runs WHERE id = 1"));

  // Going back to the first build makes that the one that counts, without a run.
  EXPECT_EQ(sweep(1)["ran"], 0);
  EXPECT_EQ(each(summary(), "runs"), "[20]"_json);
}

TEST_F(Counting, EveryCommandLeavesOutSingleRunsBesideASweepAndNamesAnOlderBuild) {
  plan(R"("label": "study", "sweep": {"cells": [1, 2]}, "replicates": 5)");
  sweep(1);
  for (const int number : {1, 2})
    week(number, {"run", "s.json", "--one", "--seed", "1", "-p", "cells=2"}, 0);
  const auto expect_note = [&](const std::string& note) {
    for (const Words& words : {Words{"summary", "cells=2"}, Words{"report", "cells=2"},
                               Words{"export", "final_metrics", "cells=2"},
                               Words{"compare", "--groups", "cells=1", "cells=2"}}) {
      const Exit exit = week(1, words);
      EXPECT_THAT(exit.out + exit.err, HasSubstr(note)) << words[0];
    }
  };
  expect_note("2 runs that no sweep made");
  EXPECT_EQ(week(1, {"export", "final_metrics", "cells=2"}, 0).size(), 5 * 2);
  EXPECT_EQ(week(1, {"export", "final_metrics", "cells=2,swept=false"}, 0)[0]["run"], 12);
  sweep(2, {"-p", "cells=1"});
  expect_note("of an older build");
}

TEST_F(Counting, ASweepFailsIfAFileChangesUnderIt) {
  plan(R"("params": {"prices": "price.txt", "trouble": "slow"}, "replicates": 10)");
  scratch.write("price.txt", "10");
  support::Process sweep({WEEK1_PROGRAM, "sweep", "s.json", "--jobs", "1"}, scratch.folder());
  wait_until("id IN (SELECT run FROM files)");
  scratch.write("new.txt", "20");
  std::filesystem::rename(scratch / "new.txt", scratch / "price.txt");
  const Exit exit = sweep.wait();
  ASSERT_EQ(value("SELECT count(DISTINCT digest) FROM files"), 2);
  EXPECT_EQ(exit.code, 3);
  EXPECT_THAT(exit.err, HasSubstr("price.txt changed during the sweep"));
}

TEST_F(Counting, AProjectsOwnLibraryIsPartOfItsCode) {
  std::filesystem::copy(WEEK1_PROGRAM, scratch / "program");
  const std::string program = scratch / "program";
  plan(R"("replicates": 3)", "rated");
  ASSERT_EQ(call(program.c_str(), {"sweep", "s.json"}).code, 0);
  std::filesystem::copy(WEEK2_LIBRARY, scratch.folder());
  EXPECT_EQ(call(program.c_str(), {"sweep", "s.json", "--json"}).json()["ran"], 3);
  EXPECT_EQ(each(summary({"--all-builds"}), "rate"), "[1, 2]"_json);
  const Json provenance = week(1, {"compare", "1", "4"}, 1)["provenance"];
  EXPECT_TRUE(provenance.contains("librate")) << provenance;
  EXPECT_THAT(value("SELECT libraries ->> 'libsleef' FROM runs").get<std::string>(),
              testing::StartsWith("3."));
}

TEST_F(Counting, ALibraryThatTheSetUpOpensCountsAsAFile) {
  plan(R"("replicates": 3)", "plugged");
  for (const char* library : {WEEK1_LIBRARY, WEEK2_LIBRARY}) {
    std::filesystem::copy(library, scratch / "plug-in.so",
                          std::filesystem::copy_options::overwrite_existing);
    EXPECT_EQ(sweep(1)["ran"], 3);
    EXPECT_EQ(sweep(1)["ran"], 0);
  }
  EXPECT_EQ(each(summary(), "rate"), "[1, 2]"_json);
}

TEST_F(Counting, ALibraryWhoseNameStartsLikeOneOfOursIsStillTheProjects) {
  plan(R"("replicates": 3)", "plugged");
  for (const char* library : {WEEK1_LIBRARY, WEEK2_LIBRARY}) {
    std::string code = support::read_file(library);
    code.replace(code.find("librate.so"), 10, "libfmtx.so");  // The name that it gives itself.
    scratch.write("plug-in.so", code);
    EXPECT_EQ(sweep(1)["ran"], 3);
  }
  EXPECT_EQ(each(summary(), "rate"), "[1, 2]"_json);
}

TEST(LoadedCode, OnlyWholeFoldersAndWholeNamesAreTheSystems) {
  for (const char* path : {"/lib/x86_64-linux-gnu/libz.so.1", "/lib64/x.so", "/usr/lib/x.so"})
    EXPECT_TRUE(lockstep::detail::is_in_system_folder(path)) << path;
  for (const char* path : {"/library/x.so", "/usr/libs/x.so", "/lib/../home/x.so", "lib/x.so"})
    EXPECT_FALSE(lockstep::detail::is_in_system_folder(path)) << path;
  for (const char* name : {"libfmt.so.9", "libstdc++.so.6", "ld-linux-x86-64.so.2"})
    EXPECT_TRUE(lockstep::detail::comes_with_lockstep(name)) << name;
  for (const char* name : {"libfmtools.so", "libatomics.so.1", "libm.model.so", "libtbb_model.so"})
    EXPECT_FALSE(lockstep::detail::comes_with_lockstep(name)) << name;
}

TEST_F(Counting, OlderRunsDoNotStandInForFailuresOrMissingRuns) {
  plan(
      R"("params": {"change": "crash"}, "sweep": {"trouble": ["none", "abort", "sometimes"]}, "replicates": 12)");
  sweep(1, {}, 3);
  sweep(2, {}, 3);
  const int unlucky = value("SELECT count(DISTINCT seed) FROM runs WHERE seed % 3 = 0");
  ASSERT_GT(unlucky, 0);
  const Json rows = summary();
  EXPECT_EQ(each(rows, "runs"), Json({12 - unlucky, 0, 12 - unlucky}));
  EXPECT_EQ(each(rows, "crashed"), Json({unlucky, 12, unlucky}));
  EXPECT_EQ(sql("SELECT metric, n, crashed FROM sweep_summary WHERE newest AND params ->> "
                "'trouble' = 'abort'"),
            "[[null, 0, 12]]"_json);
  EXPECT_THAT(week(1, {"summary", "trouble=abort"}).out, HasSubstr("crashed"));
  EXPECT_EQ(week(1, {"report", "trouble=abort"}).code, 0);
  EXPECT_THAT(support::read_file(scratch / "report.html"), HasSubstr("12 crashed"));

  plan(R"("sweep": {"cells": [1, 2, 3]}, "label": "sharded")");
  sweep(2, {"--shard", "1/3", "--db", "1.db"});
  sweep(2, {"--shard", "3/3", "--db", "3.db"});
  week(1, {"merge", "3.db", "1.db"}, 0);
  EXPECT_EQ(each(summary({"sharded"}), "missing"), "[0, 1, 0]"_json);
  EXPECT_THAT(week(1, {"export", "metrics", "sharded"}).err, HasSubstr("1 missing"));
  week(1, {"delete", "1", "last"}, 0);
  EXPECT_EQ(each(summary({"sharded"}), "missing"), "[1, 0]"_json);
  week(1, {"delete", "last"}, 0);
  EXPECT_EQ(week(1, {"summary", "sharded"}).code, 2);
}

TEST_F(Counting, AFileThatIsReadLaterSetsWholeArmsApart) {
  plan(R"("params": {"prices": "price.txt"}, "replicates": 8)");
  scratch.write("price.txt", "10");
  sweep(1);
  ASSERT_LT(value("SELECT count(*) FROM files"), 8);
  scratch.write("price.txt", "1000");
  EXPECT_EQ(sweep(1, {"--replicates", "12"})["ran"], 12);
  EXPECT_EQ(each(summary(), "price"), "[10, 1000]"_json);
  EXPECT_EQ(each(summary(), "runs"), "[8, 12]"_json);
  EXPECT_EQ(each(summary({"file=price.txt"}), "runs"), "[12]"_json);
  scratch.write("price.txt", "10");
  EXPECT_EQ(sweep(1)["ran"], 0);

  // In files of their own, the two sweeps know nothing of each other.
  scratch.write("price.txt", "500");
  sweep(1, {"--db", "other.db"});
  week(1, {"merge", "other.db"}, 0);
  EXPECT_EQ(sql("SELECT mean FROM sweep_summary WHERE metric = 'price' ORDER BY 1"),
            "[[10], [500], [1000]]"_json);
  EXPECT_THAT(each(summary({"file=null"}), "missing"), ElementsAre(testing::Gt(0)));
  EXPECT_TRUE(week(1, {"export", "final_metrics", "runs.db"}, 0)[0].contains("file price.txt"));
  EXPECT_EQ(sweep(1)["ran"], 8);
  EXPECT_EQ(each(summary(), "runs"), "[12, 8]"_json);
  EXPECT_EQ(value("SELECT count(DISTINCT files) FROM sweep_summary"), 2);
}

TEST_F(Counting, AMetricIsPooledOnlyIfItWasTakenAtTheSamePoint) {
  plan(R"("watchers": ["stats:role=cell"], "replicates": 10)");
  sweep(1);
  const Json before = summary();
  const Json exported = week(1, {"export", "final_metrics", "runs.db"}, 0);
  sweep(1, {"--replicates", "5", "--watch", "stats:role=cell,to=5"});
  sweep(1, {"--replicates", "3", "--watch", "samples:role=cell"});
  EXPECT_EQ(summary(), before);
  EXPECT_EQ(week(1, {"export", "final_metrics", "runs.db"}, 0).size(), exported.size());
  EXPECT_EQ(week(1, {"export", "samples", "runs.db"}, 0).size(), 3 * 21 * 10);
  EXPECT_EQ(week(1, {"export", "metrics", "runs.db"}, 0).size(),
            value("SELECT count(*) FROM metrics WHERE run <= 10"));

  sweep(1, {"--replicates", "2", "--watch", "stats:role=shadow,name=cell"});
  const Exit renamed = week(1, {"summary", "--json", "--tick", "20"});
  EXPECT_EQ(renamed.json()[0]["cell.count"], 1);
  EXPECT_THAT(renamed.err, HasSubstr("Some runs have no value for cell.count"));
  EXPECT_EQ(sweep(1)["ran"], 0);
  EXPECT_EQ(summary(), before);
}

TEST_F(Counting, TheSummaryAndItsViewAgreeAfterAnyHistory) {
  lockstep::Random random(4);
  plan(R"("params": {"change": "crash"}, "sweep": {"cells": [7, 8]})");
  const std::array watchers{"stats:role=cell", "stats:role=cell,to=5",
                            "stats:role=shadow,name=cell", "population"};
  for (int step = 0; step < 12; ++step) {
    const std::string replicates = std::to_string(random.integer(1, 6));
    const std::string seed = std::to_string(random.integer(1, 2));
    const std::string shard = random.bernoulli(0.3) ? "1/2" : "1/1";
    const char* const watcher = random.pick(watchers);
    std::ignore = week(static_cast<int>(random.integer(1, 2)),
                       {"sweep", "s.json", "--replicates", replicates, "--seed", seed, "--shard",
                        shard, "--watch", watcher});
    const Json rows = summary({"--metric", "*"});
    for (const Json& figure :
         sql("SELECT params ->> 'cells', metric, mean, crashed, missing, build_id "
             "FROM sweep_summary WHERE newest AND mean NOT NULL")) {
      const Json& row = rows.at(figure[0].get<int>() - 7);
      EXPECT_NEAR(row.at(figure[1].get<std::string>()), figure[2], 1e-9) << step << figure;
      EXPECT_EQ(Json({row["crashed"], row["missing"], row["build_id"]}),
                Json({figure[3], figure[4], figure[5]}));
    }
  }
}

TEST_F(Counting, TheViewGrowsNoFasterThanItsArms) {
  const auto steps_for = [&](int arms) {
    const std::string db = fmt::format("{}.db", arms);
    plan(fmt::format(
        R"("sweep": {{"nudge": {{"from": 0, "to": 1, "count": {}}}}}, "params": {{"prices": "price.txt"}})",
        arms));
    // Repeated seeds, and arms that are in pieces since their file has changed.
    for (const char* price : {"1", "2"}) {
      scratch.write("price.txt", price);
      sweep(1, {"--db", price + db, "--watch", fmt::format("stats:role=cell,to={}", price)});
      sweep(1, {"--db", price + db});
    }
    week(1, {"merge", "1" + db, "2" + db, "--db", db}, 0);
    const support::Sql file(scratch / db);
    EXPECT_EQ(file.value("SELECT count(*) FROM sweep_summary WHERE metric = 'price'"), 2 * arms);
    return file.steps();
  };
  EXPECT_LT(steps_for(120), 5 * steps_for(30));
}

TEST_F(Counting, EveryNameThatARefusalSuggestsChoosesOneArm) {
  scratch.write("price.txt", "10");
  for (const std::string keys :
       {R"("sweep": {"share": [0.1, 0.2]})", R"("ticks": 7)", R"("params": {"net.degree": 5})",
        R"("set": [{"tick": 1, "agent": 1, "field": "mass", "value": 2}])",
        R"("params": {"prices": "price.txt"})"}) {
    plan(R"("label": "a, b", )" + keys);
    sweep(1);
  }
  scratch.write("price.txt", "20");
  sweep(1);
  const Exit refusal = week(1, {"compare", "--groups", "a, b", "a, b"});
  ASSERT_EQ(refusal.code, 2);
  std::istringstream lines(refusal.err.substr(refusal.err.find('\n') + 1));
  int names = 0;
  for (std::string line; std::getline(lines, line); ++names) {
    const Exit chosen = call("sh", {"-c", WEEK1_PROGRAM " summary --json" + line});
    ASSERT_EQ(chosen.code, 0) << line << chosen.err;
    EXPECT_EQ(chosen.json().size(), 1) << line;
  }
  EXPECT_EQ(names, 7);
}

TEST_F(Counting, AFloatIsNamedAsItWasTyped) {
  plan(R"("sweep": {"share": [0.1, 0.123456789]})");
  sweep(1);
  EXPECT_EQ(each(summary(), "share"), "[0.1, 0.12345679]"_json);
  for (const char* name : {"share=0.1", "share=0.123456789"}) EXPECT_EQ(summary({name}).size(), 1);
  std::ignore = week(1, {"run", "dish", "--label", "format 1", "--seed", "1"});
  std::ignore =
      sql("UPDATE runs SET experiment = replace(experiment, '\"share\":0.0', "
          "'\"share\":0.30000001192092896')");
  EXPECT_EQ(week(1, {"export", "metrics", "share=0.3"}, 0)[0]["run"], 3);
}

TEST_F(Counting, RunsFromBeforeAParameterCanBeChosenAndReused) {
  plan(R"("sweep": {"cells": [3, 4]}, "watchers": ["stats:role=cell"], "replicates": 10)",
       "growing");
  sweep(1);
  const Exit reuse = week(2, {"sweep", "s.json", "--reuse", "--replicates", "12", "--json"});
  EXPECT_EQ(reuse.json()["ran"], 4);
  EXPECT_THAT(reuse.err, HasSubstr("20 runs of build"));
  const Exit both = week(1, {"summary", "--json"});
  EXPECT_EQ(each(both.json(), "runs"), "[12, 12]"_json);
  EXPECT_EQ(both.err, "");
  EXPECT_EQ(sweep(2, {"--replicates", "12"})["ran"], 0);
  EXPECT_EQ(each(summary({"added=null"}), "runs"), "[10, 10]"_json);
  EXPECT_EQ(sweep(2, {"--reuse", "-p", "added=1"})["ran"], 20);

  week(1, {"merge", "runs.db", "--db", "copy.db"}, 0);
  EXPECT_EQ(summary({"copy.db"}), summary());
  const Exit replay = week(1, {"replay", "21"});
  EXPECT_EQ(replay.code, 0);
  EXPECT_THAT(replay.err, HasSubstr("no longer has added"));
  EXPECT_EQ(week(1, {"replay", "25"}).code, 1);
}

TEST_F(Counting, RunsThatTheNewCodeContradictsAreNotReused) {
  for (const std::string change : {"shift", "blip"}) {
    plan(R"("replicates": 6, "fingerprint_every": 10, "params": {"change": ")" + change + "\"}");
    sweep(1);
    const Exit exit = week(2, {"sweep", "s.json", "--reuse", "--json"});
    EXPECT_EQ(exit.json()["ran"], 6);
    EXPECT_THAT(exit.err, HasSubstr("are not reused"));
  }
}

TEST_F(Counting, TwoCopiesOfOneSweepStoreEachRunOnce) {
  plan(R"("sweep": {"cells": {"from": 1, "to": 20}}, "replicates": 40)");
  support::Process first({WEEK1_PROGRAM, "sweep", "s.json", "--json"}, scratch.folder());
  const Json second = sweep(1);
  const Json other = first.wait().json();
  EXPECT_EQ(Json({second["finished"], other["finished"]}), "[800, 800]"_json);
  EXPECT_EQ(second["ran"].get<int>() + other["ran"].get<int>(), 800);
  EXPECT_EQ(sql("SELECT count(*), count(DISTINCT digest) FROM sweep_runs"), "[[800, 800]]"_json);
}

TEST_F(Counting, MetricsOverTimeHaveTheirIntervals) {
  plan(R"("sweep": {"nudge": [0, 1]}, "watchers": ["stats:role=cell,every=10"], "replicates": 30)");
  sweep(1);
  const Json curves = summary({"--over-time", "--metric", "cell.mass.mean"});
  EXPECT_EQ(each(curves, "tick"), "[0, 10, 20, 0, 10, 20]"_json);
  const Json at_ten = summary({"nudge=1", "--tick", "10"})[0];
  EXPECT_EQ(curves[4]["n"], 30);
  EXPECT_NEAR(curves[4]["mean"], at_ten["cell.mass.mean"], 1e-12);
  EXPECT_NEAR(curves[4]["high"], at_ten["cell.mass.mean high"], 1e-12);
  // Ten steps of mean 1.5 and variance 1/12, in 300 cells.
  EXPECT_NEAR(curves[4]["mean"], 15, 0.2);
  EXPECT_NEAR(curves[4]["high"].get<double>() - curves[4]["mean"].get<double>(),
              2 * std::sqrt(10.0 / 12 / 300), 0.04);
  EXPECT_THAT(week(1, {"summary", "--tick", "7"}).err, HasSubstr("no run has a metric at tick 7"));
}

}  // namespace
