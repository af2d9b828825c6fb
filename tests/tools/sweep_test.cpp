// `sweep` on processes, shards and MPI ranks, and `merge`.
#include <csignal>
#include <support/cli.hpp>
#include <support/contents.hpp>
#include <thread>

namespace {

using support::Exit;
using support::Json;
using support::Words;

struct Sweep : support::CliTest {
  void plan(const std::string& keys, const std::string& model = "faulty") const {
    scratch.write("s.json", R"({"seed": 7, "model": ")" + model + "\", " + keys + "}");
  }

  [[nodiscard]] Json sweep(Words options = {}, int code = 0) const {
    options.insert(options.begin(), {"sweep", "s.json", "--json"});
    const Exit exit = lab(options);
    EXPECT_EQ(exit.code, code) << exit.err;
    return exit.json();
  }

  [[nodiscard]] Json contents(const std::string& file) const {
    return support::contents_of(scratch / file);
  }

  void plan_village() const {
    scratch.write("ties.txt", "1 2\n2 3\n");
    plan(
        R"("params": {"edges": "ties.txt"}, "replicates": 7, "watchers": ["samples", "environment", "population", "stats"])",
        "village");
  }
};

using Merge = Sweep;

TEST_F(Sweep, ArmsPairByReplicateAndEachRunReproducesAlone) {
  plan(
      R"("sweep": {"drift": {"from": -0.1, "to": 0.2, "step": 0.1}, "unused": [5, 1]}, "replicates": 10)");
  EXPECT_EQ(sweep({"--dry-run"})["arms"][7]["params"], R"({"drift": 0.2, "unused": 1})"_json);
  EXPECT_THAT(scratch.files(), ElementsAre("s.json"));
  EXPECT_EQ(sweep()["finished"], 80);
  EXPECT_EQ(sql("SELECT DISTINCT value FROM params WHERE name = 'drift'"),
            "[[-0.1], [0], [0.1], [0.2]]"_json);
  EXPECT_EQ(sql("SELECT count(DISTINCT seed), count(DISTINCT seed || ' ' || replicate), "
                "count(DISTINCT arm), max(seed) < 1 << 53 "
                "FROM runs JOIN sweep_runs ON run = id"),
            "[[10, 10, 8, 1]]"_json);
  for (const Json& row : sql("SELECT seed, fingerprint FROM runs WHERE id > 70")) {
    EXPECT_EQ(lab({"run", "faulty", "-p", "drift=0.2", "--seed", row[0].dump(), "--db", "alone.db",
                   "--json"})
                  .json()["fingerprint"],
              row[1]);
  }
}

TEST_F(Sweep, ALatinHypercubeHasOnePointInEachStratum) {
  plan(
      R"("sweep": {"drift": {"from": 2, "to": 4}, "unused": {"from": 1, "to": 20}}, "latin_hypercube": 20)");
  EXPECT_EQ(sweep()["finished"], 20);
  EXPECT_EQ(sql("SELECT count(DISTINCT CAST((d.value - 2) * 10 AS INTEGER)), count(DISTINCT "
                "u.value), min(u.value), "
                "sum(CAST((d.value - 2) * 10 AS INTEGER) = u.value - 1) < 10 FROM params d JOIN "
                "params u USING (run) "
                "WHERE d.name = 'drift' AND u.name = 'unused'"),
            "[[20, 20, 1, 1]]"_json);
}

TEST_F(Sweep, TheWholePlanIsCheckedBeforeTheFirstRun) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("sweep": {"agents": [10, 1601]})",
            R"(with {"agents":1601}: 'town' has no empty cell)"},
           {R"("sweep": {"agents": [10, 2.5]})", "params.agents"},
           {R"("sweep": {"agent": [1]})", "did you mean 'agents'"},
           {R"("sweep": {"agents": []})", "no values"},
           {R"("sweep": {"agents": [1, 1.0]})", "twice"},
           {R"("sweep": {"agents": 5})", "must be a list"},
           {R"("sweep": {"agents": {"from": 5, "to": 1.5}})", "sweep.agents.to"},
           {R"("sweep": {"agents": {"from": 0, "to": 1e4}, "size": {"from": 1, "to": 1e4}})",
            "at most 1000000 runs"},
           {R"("latin_hypercube": 5)", "needs a range"},
           {R"("replicate": 5)", "did you mean 'replicates'"},
           {R"("watchers": ["samples:fields=mood"])", "unknown field 'mood'"}}) {
    plan(keys, "schelling");
    expect_refusal(lockstep({"sweep", "s.json"}), message);
  }
  scratch.write("s.json", R"({"model": "ants", "replicates": 2})");
  expect_refusal(lockstep({"sweep", "s.json"}), "needs a seed");
  expect_refusal(lockstep({"sweep", "s.json", "--seed", "1", "--shard", "0/2"}), "--shard");
  expect_refusal(lockstep({"run", "s.json"}), "for the command `sweep`");
}

TEST_F(Sweep, RunsThatThrowOrAreKilledAreStoredWhileTheOthersGoOn) {
  plan(
      R"("sweep": {"flaw": ["none", "killed", "throws", "killed_in_set_up", "ulp"]}, "replicates": 2)");
  const Json result = sweep({}, 3);
  EXPECT_EQ(Json({result["finished"], result["failed"], result["crashed"]}), "[4, 2, 4]"_json);
  EXPECT_EQ(
      sql("SELECT status, error LIKE '%signal 9%' FROM runs WHERE id % 2"),
      R"([["finished", null], ["crashed", 1], ["failed", 0], ["crashed", 1], ["finished", null]])"_json);
  EXPECT_EQ(sweep({}, 3)["ran"], 4);
  EXPECT_EQ(sweep({"--retry-failed"}, 3)["ran"], 6);
}

TEST_F(Sweep, OnlyWhatIsMissingIsDoneAfterAnInterruptionOrGrowth) {
  plan(R"("params": {"flaw": "slow"}, "replicates": 20)");
  support::Process first({LAB_PROGRAM, "sweep", "s.json", "--jobs", "1"}, scratch.folder());
  while (lab({"show", "last"}).code != 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  first.signal(SIGTERM);
  EXPECT_EQ(first.wait().code, 128 + SIGTERM);
  const int done = value("SELECT count(*) FROM runs WHERE status = 'finished'");
  EXPECT_LT(done, 20);
  EXPECT_EQ(sweep({"--jobs", "4"})["ran"], 20 - done);
  plan(R"("sweep": {"flaw": ["none", "slow"]}, "replicates": 21)");
  EXPECT_EQ(sweep()["ran"], 22);
  EXPECT_EQ(sweep()["ran"], 0);
  EXPECT_EQ(sweep({"--ticks", "3"})["ran"], 42);
}

TEST_F(Sweep, RunsOfOtherCodeOrFilesAreNotTakenAsDone) {
  plan_village();
  std::ignore = sweep();
  std::ignore = sql("UPDATE runs SET build_id = 'older' WHERE id > 4");
  EXPECT_THAT(lab({"sweep", "s.json", "--dry-run"}).err,
              HasSubstr("3 runs were made by different code"));
  EXPECT_EQ(sweep({"--reuse"})["ran"], 0);
  EXPECT_EQ(sql("SELECT DISTINCT n FROM sweep_summary WHERE newest"), "[[7]]"_json);
  scratch.write("ties.txt", "1 2\n");
  EXPECT_EQ(sweep()["ran"], 7);
}

TEST_F(Sweep, JobsAndShardsGiveTheSameRows) {
  plan_village();
  std::ignore = sweep({"--jobs", "1"});
  std::ignore = sweep({"--jobs", "3", "--db", "jobs.db"});
  for (const std::string shard : {"1", "2", "3"})
    std::ignore = sweep({"--shard", shard + "/3", "--db", shard + ".db"});
  EXPECT_EQ(lab({"merge", "3.db", "1.db", "2.db", "--db", "shards.db", "--json"}).json()["added"],
            7);
  const Json expected = contents("runs.db");
  EXPECT_EQ(expected["environment_ties"].size(), 7 * 11 * 2);
  EXPECT_EQ(contents("jobs.db"), expected);
  EXPECT_EQ(contents("shards.db"), expected);
  EXPECT_EQ(support::Sql(scratch / "jobs.db")("SELECT id, seed FROM runs"),
            sql("SELECT id, seed FROM runs"));
  EXPECT_EQ(sweep({"--db", "shards.db"})["ran"], 0);
}

TEST_F(Sweep, RanksWithNoFilesInCommonGiveTheSameRows) {
  if (std::string_view(MPIEXEC).empty()) GTEST_SKIP() << "built without MPI";
  const support::Scratch elsewhere;
  const auto on_ranks = [&](const std::string& db) {
    return call("env", {"OMPI_ALLOW_RUN_AS_ROOT=1",
                        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                        "ASAN_OPTIONS=detect_leaks=0",
                        MPIEXEC,
                        "--oversubscribe",
                        "-n",
                        "1",
                        LAB_PROGRAM,
                        "sweep",
                        "s.json",
                        "--db",
                        db,
                        ":",
                        "-n",
                        "2",
                        "-wdir",
                        elsewhere.folder(),
                        LAB_PROGRAM,
                        "sweep",
                        "s.json"});
  };
  plan_village();
  std::ignore = sweep();
  const Exit exit = on_ranks("ranks.db");
  ASSERT_EQ(exit.code, 0) << exit.err;
  EXPECT_EQ(contents("ranks.db"), contents("runs.db"));
  EXPECT_THAT(elsewhere.files(), IsEmpty());
  // The other ranks were not told of the database, which shows in their runs' command lines.
  EXPECT_GT(support::Sql(scratch / "ranks.db")
                .value("SELECT count(*) FROM runs WHERE command_line NOT LIKE '%--db%'"),
            1);

  plan(R"("sweep": {"flaw": ["none", "killed"]}, "replicates": 3)");
  EXPECT_EQ(on_ranks("crashes.db").code, 3);
  EXPECT_EQ(
      support::Sql(scratch / "crashes.db").column("SELECT count(*) FROM runs GROUP BY status"),
      "[3, 3]"_json);
  plan(R"("sweep": {"flaw": ["unheard of"]})");
  EXPECT_EQ(on_ranks("refused.db").code, 2);
}

TEST_F(Merge, RunsComeWholeWithUsersTablesAndOnlyOnce) {
  run({"zoo", "--watch", "moody", "--watch", "messages", "--watch",
       "samples:role=creature,fields=mood"});
  run({"zoo", "--watch", "moody", "--watch", "samples:role=creature"});
  run({scenario("workshop")});
  std::ignore = sql("CREATE TABLE notes (id INTEGER PRIMARY KEY, run, \"the text\")");
  std::ignore = sql("INSERT INTO notes (run, \"the text\") VALUES (2, 'odd')");
  std::filesystem::copy(scratch / "runs.db", scratch / "part.db");
  std::ignore = support::Sql(scratch / "part.db")("DELETE FROM runs WHERE id != 2");
  EXPECT_EQ(lab({"merge", "part.db", "--db", "all.db"}).code, 0);
  const Json result =
      lab({"merge", "runs.db", "all.db", "runs.db", "--db", "all.db", "--json"}).json();
  EXPECT_EQ(Json({result["added"], result["present"]}), "[2, 4]"_json);
  EXPECT_EQ(contents("all.db"), contents("runs.db"));
  EXPECT_EQ(lockstep({"compare", "all.db:1", "2"}).code, 0);
}

TEST_F(Merge, ARunThatDoesNotFitLeavesNothingBehind) {
  run({"schelling", "--ticks", "1", "--no-watch"});
  std::ignore = sql("CREATE TABLE samples_p (mine)");
  run({"ants", "--ticks", "1", "--watch", "samples:name=p,fields=x", "--watch", "population",
       "--db", "real.db"});
  const Json before = contents("runs.db");
  const Exit exit = lockstep({"merge", "real.db"});
  EXPECT_EQ(exit.code, 2);
  EXPECT_THAT(exit.err, HasSubstr("real.db: cannot record samples_p"));
  EXPECT_EQ(contents("runs.db"), before);
  EXPECT_EQ(value("SELECT count(*) FROM runs"), 1);
  EXPECT_THAT(lockstep({"merge", "real.db", "gone.db", "--db", "new.db"}).err,
              HasSubstr("no database gone.db"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "new.db"));
}

TEST_F(Merge, ALiveRunIsLeftAndACrashedOneComesAsSuch) {
  support::Process writer({LOCKSTEP_PROGRAM, "run", "ants", "--pace", "10", "--db", "live.db"},
                          scratch.folder());
  while (lockstep({"show", "live.db:1"}).code != 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(lockstep({"merge", "live.db", "--json"}).json()["running"], 1);
  writer.signal(SIGKILL);
  writer.wait();
  EXPECT_EQ(lockstep({"merge", "live.db"}).code, 0);
  EXPECT_EQ(sql("SELECT status FROM runs"), R"([["crashed"]])"_json);
}

TEST_F(Merge, TwoThousandFilesNeedFewDescriptors) {
  run({"ants", "--ticks", "1", "--no-watch", "--db", "one.db"});
  Words words{"-c", R"(ulimit -n 256 && exec "$0" merge --json "$@")", LOCKSTEP_PROGRAM};
  for (int i = 0; i < 2000; ++i)
    std::filesystem::create_hard_link(scratch / "one.db",
                                      scratch / words.emplace_back(std::to_string(i) + ".db"));
  const Json result = call("sh", words).json();
  EXPECT_EQ(Json({result["added"], result["present"]}), "[1, 1999]"_json);
}

}  // namespace
