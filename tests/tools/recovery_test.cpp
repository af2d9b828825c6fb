// Kills at random moments, faults of the disk, `resume` and `delete`.
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <lockstep/values/numbers/random.hpp>
#include <support/cli.hpp>
#include <support/contents.hpp>
#include <thread>

namespace {

namespace fs = std::filesystem;
using support::contents_of;
using support::Exit;
using support::Json;
using support::Process;
using support::Words;

struct Recovery : support::CliTest {
  // Stops a run at some tick after this one. The pace makes sure that it is not over by then.
  void break_off(Words words, int tick, int signal) const {
    words.insert(words.end(), {"--pace", "0.02"});
    Process process(words, scratch.folder());
    wait_until("status = 'running' AND ticks >= " + std::to_string(tick));
    process.signal(signal);
    process.wait();
  }

  // For runs of gossip with samples, stats and messages.
  void expect_sound(const Json& first_run) const {
    EXPECT_EQ(value("PRAGMA integrity_check"), "ok");
    EXPECT_EQ(contents_of(scratch / "runs.db", "runs.id = 1"), first_run);
    EXPECT_EQ(sql(R"(SELECT id FROM runs JOIN params AS p ON p.run = id WHERE NOT (
        ticks IS (SELECT max(tick) FROM metrics WHERE run = runs.id) AND
        ticks IS (SELECT max(tick) FROM fingerprints WHERE run = runs.id) AND
        p.value * coalesce(ticks + 1, 0) = (SELECT count(*) FROM samples_peer WHERE run = runs.id) AND
        p.value * max(coalesce(ticks, 0) - 1, 0) = (SELECT count(delivered) FROM messages WHERE run = runs.id) AND
        (status != 'finished' OR ticks = experiment ->> 'ticks')))"),
              Json::array());
  }

  void write_gossip(const std::string& file, const std::string& keys) const {
    scratch.write(
        file, R"({"model": "gossip", "seed": 1, "watchers": ["samples", "stats", "messages"], )" +
                  keys + "}");
  }
};

// tools/soak sets LOCKSTEP_KILLS.
int kills_of_each_writer() {
  const char* const setting = std::getenv("LOCKSTEP_KILLS");
  return setting != nullptr ? std::stoi(setting) : 1;
}

TEST_F(Recovery, EveryWriterCanBeKilledAtAnyMoment) {
  write_gossip("first.json", R"("ticks": 3)");
  write_gossip("long.json", R"("ticks": 300, "params": {"agents": 1000})");
  write_gossip("sweep.json", R"("ticks": 30, "params": {"agents": 300}, "replicates": 30)");
  run({"first.json", "--db", "start.db"});
  run({"long.json", "--db", "long.db"});
  ASSERT_EQ(lockstep({"sweep", "sweep.json", "--db", "many.db"}).code, 0);
  const Json first_run = contents_of(scratch / "start.db");
  lockstep::Random random(1);
  for (const Words& command : {Words{"run", "long.json"},
                               {"sweep", "sweep.json"},
                               {"merge", "many.db", "long.db"},
                               {"replay", "long.db:1"}}) {
    const support::Scratch temporary;
    Words words{"env", "TMPDIR=" + temporary.folder().string(), LOCKSTEP_PROGRAM};
    words.insert(words.end(), command.begin(), command.end());
    const auto start = [&] {
      fs::copy_file(scratch / "start.db", scratch / "runs.db",
                    fs::copy_options::overwrite_existing);
      return std::chrono::steady_clock::now();
    };
    const auto begun = start();
    ASSERT_EQ(Process(words, scratch.folder()).wait().code, 0);
    const auto whole = std::chrono::steady_clock::now() - begun;
    for (int done = 0; done < kills_of_each_writer();) {
      start();
      Process process(words, scratch.folder());
      std::this_thread::sleep_for(whole * random.uniform());
      process.signal(SIGKILL);
      done += process.wait().code == -SIGKILL ? 1 : 0;
      EXPECT_EQ(
          lockstep({"query", "SELECT id FROM runs WHERE status = 'running'", "--json"}).json(),
          Json::array());
      expect_sound(first_run);
    }
  }
}

// A tick that is larger than SQLite's cache fails in each run, and a later run must not suffer.
TEST_F(Recovery, AWriterWhoseTickFailsCanBeKilledAtAnyMoment) {
  const Words failing{LAB_PROGRAM,  "run",     "swarm",      "-p",      "flies=60000",     "-p",
                      "fails_at=2", "--watch", "population", "--watch", "samples:role=fly"};
  const auto begun = std::chrono::steady_clock::now();
  ASSERT_EQ(Process(failing, scratch.folder()).wait().code, 3);
  const auto whole = std::chrono::steady_clock::now() - begun;
  lockstep::Random random(1);
  for (int kill = 0; kill < kills_of_each_writer(); ++kill) {
    Process process(failing, scratch.folder());
    std::this_thread::sleep_for(whole * random.uniform(0, 1.2));
    const Json later = run({"ants", "--ticks", "3"});
    process.signal(SIGKILL);
    process.wait();
    EXPECT_EQ(value("PRAGMA integrity_check"), "ok");
    EXPECT_EQ(value("SELECT status FROM runs WHERE id = " + later["run"].dump()), "finished");
    EXPECT_EQ(sql(R"(SELECT id FROM runs WHERE model = 'swarm' AND NOT (
        60000 * coalesce(ticks + 1, 0) = (SELECT count(*) FROM samples_fly WHERE run = id) AND
        60000 * (ticks NOT NULL) = (SELECT count(*) - count(died) FROM agents WHERE run = id)))"),
              Json::array());
    for (const Json& id : sql("SELECT id FROM runs WHERE id > 1"))
      EXPECT_EQ(lockstep({"delete", id[0].dump()}).code, 0);
  }
}

struct DiskFault : Recovery, testing::WithParamInterface<std::string> {};

TEST_P(DiskFault, AtEveryWriteAndSyncEndsInTheTruth) {
  scratch.write(
      "e.json",
      R"({"model": "faulty", "seed": 1, "watchers": ["samples:role=walker", "messages"]})");
  ASSERT_EQ(lab({"run", "e.json", "--db", "start.db"}).code, 0);
  const Json whole = contents_of(scratch / "start.db");
  int fault = 1;
  for (bool reached = true; reached && !HasFailure(); ++fault) {
    SCOPED_TRACE(fault);
    fs::copy_file(scratch / "start.db", scratch / "runs.db", fs::copy_options::overwrite_existing);
    const Exit exit = call(
        "env", {fmt::format("LAB_DISK={}:{}", GetParam(), fault), LAB_PROGRAM, "run", "e.json"});
    reached = exit.err.find("not reached") == std::string::npos;
    ASSERT_THAT(exit.code, testing::AnyOf(0, GetParam() == "power" ? 99 : 3)) << exit.err;
    if (exit.code == 3) {
      EXPECT_THAT(exit.err, testing::ContainsRegex("disk is full|disk I/O error"));
    }
    EXPECT_EQ(value("PRAGMA integrity_check"), "ok");
    EXPECT_EQ(contents_of(scratch / "runs.db", "runs.id = 1"), whole);
    const Json stored =
        sql("SELECT status, 5 * coalesce(ticks + 1, 0) = (SELECT count(*) FROM samples_walker "
            "WHERE run = 2) FROM runs WHERE id = 2");
    if (exit.code == 0 || exit.out.find("finished") != std::string::npos) {
      ASSERT_EQ(stored, R"([["finished", 1]])"_json);
    }
    if (stored.empty()) continue;
    EXPECT_EQ(stored[0][1], 1);
    // One in three, for time.
    if (stored[0][0] != "finished" && (fault % 3 != 0 || lab({"resume", "2"}).code != 0)) {
      EXPECT_NE(fault % 3, 0);
      continue;
    }
    EXPECT_EQ(contents_of(scratch / "runs.db", "runs.id = 2"), whole);
  }
  EXPECT_GT(fault, 30);
  std::cout << fault - 2 << " faults\n";
}

INSTANTIATE_TEST_SUITE_P(Kinds, DiskFault, testing::Values("full", "broken", "hiccup", "power"));

TEST_F(Recovery, AResumedRunHasTheRowsOfAnUnbrokenOneForEveryKindOfAgent) {
  const std::vector<Words> experiments{
      {LAB_PROGRAM, "run", "zoo", "--ticks", "40", "--fingerprint-every", "7", "--watch",
       "samples:role=creature,every=9,subset=20", "--watch", "stats:role=creature,every=6",
       "--watch", "messages:role=creature", "--watch", "population", "--watch", "moody"},
      {LOCKSTEP_PROGRAM, "run", "factorial", "-p", "n=15", "-p", "multipliers=3", "-p",
       "strategy=contract-net"},
      {LOCKSTEP_PROGRAM, "run", "relay", "-p", "processes=5", "-p", "rounds=40", "--watch",
       "procedures", "--watch", "messages"}};
  int id = 0;
  for (Words words : experiments) {
    words.insert(words.end(), {"--seed", "1"});
    ASSERT_EQ(Process(words, scratch.folder()).wait().code, 0);
    const Json unbroken = contents_of(scratch / "runs.db", fmt::format("runs.id = {}", ++id));
    for (const int signal : {SIGTERM, SIGKILL}) {
      break_off(words, 1, signal);
      const Exit exit = call(words[0].c_str(), {"resume", "last", "--json"});
      ASSERT_EQ(exit.code, 0) << exit.err;
      EXPECT_LT(exit.json()["resumed_at"], exit.json()["ticks"]);
      EXPECT_EQ(contents_of(scratch / "runs.db", fmt::format("runs.id = {}", ++id)), unbroken)
          << words[2];
    }
  }
  EXPECT_THAT(scratch.files(), ElementsAre("runs.db"));
}

TEST_F(Recovery, ResumeRefusesChangedCodeALiveRunAndAnEndedOne) {
  break_off({LAB_PROGRAM, "run", "faulty", "--ticks", "500", "--watch", "messages"}, 6, SIGTERM);
  const Json before = contents_of(scratch / "runs.db");
  const Exit changed = call("env", {"LAB_EDIT=shift", LAB_PROGRAM, "resume", "1"});
  EXPECT_EQ(changed.code, 1);
  EXPECT_THAT(changed.err, HasSubstr("differs in Walker.x"));
  EXPECT_EQ(contents_of(scratch / "runs.db"), before);

  const Process live({LAB_PROGRAM, "run", "faulty", "--pace", "100"}, scratch.folder());
  wait_until("id = 2 AND ticks = 0");
  for (const char* command : {"resume", "delete"}) {
    const Exit exit = lab({command, "2"});
    EXPECT_EQ(exit.code, 2);
    EXPECT_THAT(exit.err, HasSubstr("is being written"));
  }
  EXPECT_EQ(lab({"resume", "1"}).code, 0);
  EXPECT_THAT(lab({"resume", "1"}).err, HasSubstr("has finished"));
  ASSERT_EQ(lab({"run", "faulty", "-p", "flaw=throws"}).code, 3);
  EXPECT_THAT(lab({"resume", "3"}).err, HasSubstr("would again"));
}

TEST_F(Recovery, DeleteRemovesOneRunWholeAndCanGiveItsSpaceBack) {
  scratch.write("ties.txt", "1 2\n");
  run({"zoo", "--watch", "moody", "--watch", "messages", "--watch", "population"});
  run({"ants", "-p", "ants=2000"});
  ASSERT_EQ(lab({"run", "village", "-p", "edges=ties.txt"}).code, 0);
  run({"ants"});
  const Json kept = contents_of(scratch / "runs.db", "runs.id IN (1, 4)");
  const auto size = fs::file_size(scratch / "runs.db");
  EXPECT_EQ(lockstep({"delete", "2", "9"}).code, 2);
  EXPECT_EQ(lockstep({"delete", "3", "2", "--compact", "--json"}).json()["deleted"], "[2, 3]"_json);
  EXPECT_EQ(contents_of(scratch / "runs.db"), kept);
  EXPECT_LT(fs::file_size(scratch / "runs.db"), size / 3);
  EXPECT_EQ(lockstep({"delete", "1", "last", "--compact"}).code, 0);
  for (const Json& table :
       sql("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' "
           "AND name NOT IN ('_series', '_columns')")) {
    EXPECT_EQ(value("SELECT count(*) FROM " + table[0].get<std::string>()), 0) << table;
  }
  EXPECT_EQ(run({"ants"})["run"], 5);
}

TEST_F(Recovery, AReadOnlyFolderCanBeReadButNotWritten) {
  fs::create_directory(scratch / "shelf #1?");
  const std::string file = "shelf #1?/old.db";
  run({"ants", "--db", file});
  fs::permissions(scratch / file, fs::perms::owner_read);
  fs::permissions(scratch / "shelf #1?", fs::perms::owner_read | fs::perms::owner_exec);
  for (const Words& words : {Words{"runs", "--db", file},
                             {"merge", file},
                             {"compare", file + ":1", "1"},
                             {"replay", file + ":1"},
                             {"query", "SELECT * FROM old.runs", "--attach", file}}) {
    const Exit exit = Process(as_user(words), scratch.folder()).wait();
    EXPECT_EQ(exit.code, 0) << words[0] << exit.err;
  }
  const Exit writing = Process(as_user({"run", "ants", "--db", file}), scratch.folder()).wait();
  EXPECT_EQ(writing.code, 3);
  EXPECT_THAT(writing.err, HasSubstr("cannot write " + file + ": Permission denied"));
  fs::permissions(scratch / "shelf #1?", fs::perms::owner_all);
}

TEST_F(Recovery, ForeignNewerAndTruncatedFilesAreLeftAsTheyAre) {
  run({"ants"});
  scratch.write("s.json", R"({"model": "ants", "seed": 1})");
  const std::string whole = support::read_file(scratch / "runs.db");
  scratch.write("cut.db", whole.substr(0, whole.size() / 2));
  scratch.write("notes.db", "Dear diary, today I ran some ants.");
  scratch.write("newer.db", whole);
  support::Sql(scratch / "newer.db")("PRAGMA user_version = 3");
  for (const auto& [file, message, code] : {std::tuple{"cut.db", "cut short", 3},
                                            {"notes.db", "not a Lockstep", 2},
                                            {"newer.db", "format version 3", 2}}) {
    const std::string before = support::read_file(scratch / file);
    for (Words words : {Words{"run", "ants"},
                        {"sweep", "s.json"},
                        {"merge", "runs.db"},
                        {"runs"},
                        {"resume", "1"},
                        {"delete", "--compact"},
                        {"report", "1"}}) {
      words.insert(words.end(), {"--db", file});
      const Exit exit = lockstep(words);
      EXPECT_EQ(exit.code, code) << words[0];
      EXPECT_THAT(exit.err, testing::AllOf(HasSubstr(file), HasSubstr(message)));
    }
    EXPECT_TRUE(support::read_file(scratch / file) == before) << file;
  }
}

TEST_F(Recovery, AClosedPipeIsSaidAndLeavesOneFile) {
  run({"ants", "-p", "ants=1000"});
  for (const std::string command : {"export samples", "query 'SELECT * FROM samples_positions'",
                                    "run ants --ticks 1e9 --watch console"}) {
    const Exit exit =
        call("bash", {"-c", "set -o pipefail; \"$0\" " + command + " | head -1", LOCKSTEP_PROGRAM});
    EXPECT_EQ(exit.code, 128 + SIGPIPE) << command;
    EXPECT_THAT(exit.err, HasSubstr("cannot write the output")) << command;
  }
  EXPECT_THAT(scratch.files(), ElementsAre("runs.db"));
  EXPECT_EQ(value("SELECT status FROM runs WHERE id = 2"), "interrupted");
}

TEST_F(Recovery, AnExceptionAnywhereNamesItsPlaceAndKeepsTheTicksBefore) {
  for (const auto& [flaw, message, ticks] : std::vector<std::tuple<std::string, std::string, int>>{
           {"throws", "model faulty, tick 4: agent 3 .Walker.: tripped", 4},
           {"getter_throws", "model faulty, tick 5: agent 3 .Walker.: unreadable", 4},
           {"skill_throws", "model faulty, tick 4: .*agent 6.*unskilled", 4},
           {"procedure_throws", "model faulty, tick 4: .*agent 3.*stumbled", 4},
           {"watcher_throws", "model faulty, tick 5: watcher Squeamish: fainted", 4},
           {"signal_loop",
            "model faulty, tick 4: procedures have woken over 1000 times.*rally of agent 0, after "
            ".*ball",
            4}}) {
    const Exit exit =
        lab({"run", "faulty", "-p", "flaw=" + flaw, "--watch", "samples:role=walker"});
    EXPECT_EQ(exit.code, 3);
    const Json row =
        sql("SELECT status, ticks, max(tick), error FROM runs JOIN samples_walker ON run = id "
            "WHERE id = (SELECT max(id) FROM runs)")[0];
    EXPECT_EQ(Json({row[0], row[1], row[2]}), Json({"failed", ticks, ticks})) << flaw;
    EXPECT_THAT(row[3].dump(), testing::ContainsRegex(message));
  }
}

}  // namespace
