// Real processes that share a file, are interrupted or are killed.
#include <csignal>
#include <deque>
#include <support/cli.hpp>
#include <thread>

namespace {

using namespace std::chrono_literals;
using support::Json;
using support::Process;

struct Durability : support::CliTest {
  support::Words endless{LOCKSTEP_PROGRAM,
                         "run",
                         "gossip",
                         "--seed",
                         "1",
                         "--ticks",
                         "1e15",
                         "--fingerprint-every",
                         "1",
                         "--json",
                         "--watch",
                         "samples",
                         "--watch",
                         "stats",
                         "--watch",
                         "messages"};

  // Asks the stock shell, which thereby also shows that it can read during a run.
  void wait_for(const std::string& condition) const {
    while (call("sqlite3", {"-readonly", "runs.db", "SELECT " + condition}).out != "1\n")
      std::this_thread::sleep_for(20ms);
  }

  // Every table ends at the run's last tick, whose fingerprint is that of a run up to there.
  void expect_whole_ticks(int id) const {
    const std::string of_run = " WHERE run = " + std::to_string(id);
    const Json row = sql("SELECT ticks, fingerprint FROM runs WHERE id = " + std::to_string(id))[0];
    const int ticks = row[0];
    EXPECT_EQ(sql("SELECT max(tick), count(*) FROM samples_peer" + of_run)[0],
              Json::array({ticks, 100 * (ticks + 1)}));
    EXPECT_EQ(value("SELECT max(tick) FROM metrics" + of_run), ticks);
    EXPECT_EQ(value("SELECT max(tick) FROM fingerprints" + of_run), ticks);
    EXPECT_EQ(value("SELECT count(delivered) FROM messages" + of_run), 100 * (ticks - 1));
    EXPECT_EQ(run({"gossip", "--seed", "1", "--ticks", row[0].dump(), "--no-watch", "--db",
                   "again.db"})["fingerprint"],
              row[1]);
  }
};

TEST_F(Durability, ASignalEndsTheRunAtAWholeTickAndKeepsIt) {
  for (int id = 1; const int signal : {SIGINT, SIGTERM}) {
    Process process(endless, scratch.folder());
    wait_for("ticks > 0 FROM runs WHERE id = " + std::to_string(id));
    process.signal(signal);
    const support::Exit exit = process.wait();
    EXPECT_EQ(exit.code, 128 + signal);
    EXPECT_EQ(exit.json()["status"], "interrupted");
    EXPECT_EQ(value("SELECT count(*) FROM messages WHERE fate = 'pending' AND run = " +
                    std::to_string(id)),
              100);
    expect_whole_ticks(id++);
  }
}

TEST_F(Durability, AKilledRunHoldsWholeTicksAndIsShownAsCrashed) {
  for (int id = 1; id <= 3; ++id) {
    Process process(endless, scratch.folder());
    wait_for("ticks > 0 FROM runs WHERE id = " + std::to_string(id));
    EXPECT_EQ(lockstep({"runs", "--json"}).json().back()["status"], "running");
    std::this_thread::sleep_for(id * 70ms);
    process.signal(SIGKILL);
    process.wait();
    EXPECT_EQ(lockstep({"runs", "--json"}).json().back()["status"], "crashed");
    expect_whole_ticks(id);
  }
  EXPECT_EQ(value("PRAGMA integrity_check"), "ok");
}

TEST_F(Durability, ASlowRunCommitsAsItGoes) {
  const Process process(
      {LOCKSTEP_PROGRAM, "run", "ants", "-p", "ants=1", "--pace", "0.05", "--ticks", "1e9"},
      scratch.folder());
  wait_for("ticks > 0 FROM runs");
  // By ticks and not by the clock: a second of this run is 20 of them.
  EXPECT_LE(value("SELECT ticks FROM runs"), 20);
}

TEST_F(Durability, SixteenWritersCreateAndFillOneFileUnderAReader) {
  std::deque<Process> writers;
  for (int seed = 1; seed <= 16; ++seed) {
    writers.emplace_back(support::Words{LOCKSTEP_PROGRAM, "run", "ants", "-p", "ants=1000",
                                        "--seed", std::to_string(seed)},
                         scratch.folder());
  }
  wait_for("count(*) > 0 FROM runs");
  const support::Sql reader(scratch / "runs.db");
  reader("BEGIN");
  const Json seen = reader("SELECT count(*) FROM samples_positions");
  for (Process& writer : writers) {
    const support::Exit exit = writer.wait();
    EXPECT_EQ(exit.code, 0) << exit.err;
  }
  EXPECT_EQ(reader("SELECT count(*) FROM samples_positions"), seen);
  // Each run's rows must be its own: they add up to the statistics that it computed.
  EXPECT_EQ(value("SELECT count(*) FROM (SELECT run, count(*) AS n, total(x * (tick = 100)) AS x "
                  "FROM samples_positions GROUP BY run) "
                  "JOIN metrics USING (run) WHERE n = 101000 AND tick = 100 AND name = 'ant.x.sum' "
                  "AND abs(x - value) < 1e-9"),
            16);
  EXPECT_GT(std::filesystem::file_size(scratch / "runs.db-wal"), 10'000'000);
  // The reader stays connected.
  reader("COMMIT");
  run({"ants"});
  EXPECT_LT(std::filesystem::file_size(scratch / "runs.db-wal"), 100'000);
}

TEST_F(Durability, AFileThatCannotGrowFailsTheRun) {
  run({"ants"});
  const support::Exit exit = call(
      "sh", {"-c", R"(trap '' XFSZ; ulimit -f 8000; exec "$0" run ants -p ants=5000 --ticks 1e9)",
             LOCKSTEP_PROGRAM});
  EXPECT_EQ(exit.code, 3);
  EXPECT_THAT(exit.err, HasSubstr("cannot store the run"));
  EXPECT_EQ(value("SELECT count(*) = 5000 * (ticks + 1) AND status != 'finished' FROM "
                  "samples_positions JOIN runs ON id = run WHERE id = 2"),
            1);
}

}  // namespace
