// No run is lost when other processes, other hosts or the user meddle with a file.
#include <csignal>
#include <support/cli.hpp>
#include <support/contents.hpp>

namespace sharing {
namespace {

namespace fs = std::filesystem;
using support::Exit;
using support::Json;
using support::Process;
using support::read_file;
using support::Words;

struct Sharing : support::CliTest {
  const Words slow_run{LOCKSTEP_PROGRAM, "run",  "ants",  "--ticks", "150",
                       "--pace",         "0.01", "--json"};

  [[nodiscard]] Json in(const std::string& file, const std::string& statement) const {
    return support::Sql(scratch / file)(statement);
  }
};

TEST_F(Sharing, ALaterRunSurvivesTheFailureOfALargeTick) {
  run({"ants"});
  const support::Sql reader(scratch / "runs.db");
  reader("BEGIN");
  reader("SELECT * FROM runs");
  EXPECT_EQ(
      lab({"run", "swarm", "-p", "flies=300000", "-p", "fails_at=1", "--watch", "population"}).code,
      3);
  run({"ants"});
  // The copy has to be recovered from its log, as the file would if the reader were killed.
  ASSERT_EQ(call("sh", {"-c", "cp runs.db copy.db && cp runs.db-wal copy.db-wal"}).code, 0);
  EXPECT_EQ(in("copy.db", "SELECT status FROM runs"),
            R"([["finished"], ["failed"], ["finished"]])"_json);
}

TEST_F(Sharing, AWriteInTheMiddleOfACheckpointIsKept) {
  run({"ants"});
  std::ignore = sql("CREATE TABLE notes (n)");
  const Exit exit = call("env", {"LAB_TIMING=race", LAB_PROGRAM, "run", "zoo"});
  EXPECT_EQ(exit.code, 0);
  EXPECT_EQ(exit.err, "noted\nnoted\nnoted\n");
  EXPECT_EQ(sql("SELECT n FROM notes"), "[[1], [2], [3]]"_json);
  EXPECT_EQ(value("PRAGMA integrity_check"), "ok");
}

struct Overtaken : Sharing, testing::WithParamInterface<int> {};

// A second writer and a reader start while the first stands still. tools/soak tries every place.
TEST_P(Overtaken, AtEveryFileOperationNothingIsLost) {
  const int stride = std::getenv("LOCKSTEP_KILLS") != nullptr ? 1 : 7;
  scratch.write("e.json", R"({"model": "swarm", "seed": 1, "ticks": 3,
                              "watchers": ["samples:role=fly", "population"]})");
  ASSERT_EQ(lab({"run", "e.json", "--db", "start.db"}).code, 0);
  const Json whole = support::contents_of(scratch / "start.db");
  const std::string partial = R"(SELECT id FROM runs
      WHERE 100 * coalesce(ticks + 1, 0) != (SELECT count(*) FROM samples_fly WHERE run = id))";
  int operation = 1;
  for (; !HasFailure(); operation += stride) {
    SCOPED_TRACE(operation);
    fs::copy_file(scratch / "start.db", scratch / "runs.db", fs::copy_options::overwrite_existing);
    const Words words{LAB_PROGRAM, "run", "e.json", "--json"};
    Process first({"env", fmt::format("LAB_TIMING=stop:{}", operation), LAB_PROGRAM, "run",
                   "e.json", "--json"},
                  scratch.folder());
    if (!first.stops()) break;
    Process second(words, scratch.folder());
    Process reader({LOCKSTEP_PROGRAM, "query", partial, "--json"}, scratch.folder());
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    first.signal(GetParam());
    const std::array writers{first.wait(), second.wait()};
    EXPECT_EQ(reader.wait().out, "[]\n");
    EXPECT_EQ(writers[0].code, GetParam() == SIGKILL ? -SIGKILL : 0) << writers[0].err;
    EXPECT_EQ(writers[1].code, 0) << writers[1].err;
    EXPECT_EQ(value("PRAGMA integrity_check"), "ok");
    EXPECT_EQ(sql(partial), Json::array());
    EXPECT_EQ(support::contents_of(scratch / "runs.db", "runs.id = 1"), whole);
    for (const Exit& exit : writers) {
      if (exit.out.empty()) continue;
      EXPECT_EQ(support::contents_of(scratch / "runs.db", "runs.id = " + exit.json()["run"].dump()),
                whole);
    }
  }
  EXPECT_GT(operation, 100);
  std::cout << operation / stride << " places\n";
}

INSTANTIATE_TEST_SUITE_P(DelayedOrKilled, Overtaken, testing::Values(SIGCONT, SIGKILL));

TEST_F(Sharing, WritersFollowAFileThatIsRenamed) {
  scratch.write("s.json", R"({"model": "faulty", "seed": 1, "replicates": 16,
                              "params": {"flaw": "slow"}})");
  Process running(slow_run, scratch.folder());
  wait_until("ticks > 0");
  Process sweep({LAB_PROGRAM, "sweep", "s.json", "--jobs", "1", "--json"}, scratch.folder());
  wait_until("model = 'faulty'");
  fs::create_directory(scratch / "week 1");
  fs::rename(scratch / "runs.db", scratch / "week 1/moved.db");
  // Both names are used at once, by others.
  Process under_old_name({LOCKSTEP_PROGRAM, "run", "gossip"}, scratch.folder());
  run({"gossip", "--db", "week 1/moved.db"});
  EXPECT_EQ(under_old_name.wait().code, 0);
  for (Process* writer : {&running, &sweep}) {
    const Exit exit = writer->wait();
    ASSERT_EQ(exit.code, 0) << exit.err;
    EXPECT_EQ(exit.json()["db"], scratch / "week 1/moved.db");
  }
  EXPECT_FALSE(fs::exists(scratch / "week 1/moved.db-wal"));
  EXPECT_THAT(scratch.files(), ElementsAre("runs.db", "s.json", "week 1"));
  EXPECT_EQ(in("week 1/moved.db", "SELECT count(*), sum(status = 'finished') FROM runs"),
            "[[18, 18]]"_json);
  EXPECT_EQ(sql("SELECT model FROM runs"), R"([["gossip"]])"_json);
}

TEST_F(Sharing, AFileThatIsRemovedIsRescuedAndItsWriterFails) {
  for (const char* removed : {"runs.db", "runs.db-wal", "runs.db*"}) {
    run({"gossip"});
    Process running(slow_run, scratch.folder());
    wait_until("id = 2 AND ticks > 0");
    ASSERT_EQ(call("sh", {"-c", std::string("rm ") + removed}).code, 0);
    const Exit exit = running.wait();
    EXPECT_EQ(exit.code, 3) << removed;
    const std::string rescued = scratch.files().at(0);
    EXPECT_THAT(exit.err, HasSubstr("is now in " + scratch / rescued));
    EXPECT_EQ(lockstep({"resume", "2", "--db", rescued}).code, 0);
    EXPECT_EQ(in(rescued, "SELECT ticks FROM runs WHERE status = 'finished' AND id = 2"),
              "[[150]]"_json);
    for (const std::string& file : scratch.files()) fs::remove(scratch / file);
  }
}

TEST_F(Sharing, TheLogOfAFileThatWasRenamedAfterAKillIsSetAside) {
  Process running(slow_run, scratch.folder());
  wait_until("ticks > 0");
  running.signal(SIGKILL);
  running.wait();
  fs::rename(scratch / "runs.db", scratch / "old.db");
  EXPECT_THAT(lockstep({"run", "gossip"}).err, HasSubstr("rename this one"));
  fs::rename(scratch / scratch.files().at(2), scratch / "old.db-wal");
  EXPECT_EQ(in("old.db", "SELECT model FROM runs"), R"([["ants"]])"_json);
}

TEST_F(Sharing, NoOutputOverwritesAPartOfADatabase) {
  run({"ants"});
  scratch.write("e.json", R"({"model": "ants", "seed": 1})");
  fs::create_symlink("runs.db-wal", scratch / "link.txt");
  const std::string before = read_file(scratch / "runs.db");
  for (const char* name : {"runs.db", "runs.db-wal", "runs.db-shm", "runs.db-lock", "link.txt"}) {
    for (Words words : {Words{"report", "1", "-o"},
                        {"export", "samples", "-o"},
                        {"verify", "e.json", "--junit"},
                        {"run", "ants", "--log-file"}}) {
      words.emplace_back(name);
      EXPECT_EQ(lockstep(words).code, 2) << words[0] << ' ' << name;
    }
  }
  EXPECT_EQ(lockstep({"run", "ants", "--db", "runs.db-wal"}).code, 2);
  EXPECT_EQ(lockstep({"run", "ants", "--db", "new", "--log-file", "new-wal"}).code, 2);
  EXPECT_THAT(scratch.files(), ElementsAre("e.json", "link.txt", "runs.db"));
  EXPECT_TRUE(read_file(scratch / "runs.db") == before);
}

TEST_F(Sharing, AFileThatAnotherHostIsWritingIsRefusedAndLaterRecovered) {
  Process job(
      {"env", "LAB_TIMING=lockless", LAB_PROGRAM, "run", "faulty", "--ticks", "300", "--pace", "1"},
      scratch.folder());
  while (read_file(scratch / "runs.db-wal").find("faulty") == std::string::npos)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  run({"ants", "--db", "own.db"});
  for (const Words& words : {Words{"runs"},
                             {"run", "ants"},
                             {"delete", "1"},
                             {"merge", "runs.db", "--db", "own.db"},
                             {"query", "SELECT 1", "--attach", "runs.db", "--db", "own.db"}}) {
    const Exit exit = lockstep(words);
    EXPECT_EQ(exit.code, 2) << words[0];
    EXPECT_THAT(exit.err, HasSubstr("is being written on"));
  }
  job.signal(SIGKILL);
  job.wait();
  fs::last_write_time(scratch / "runs.db-lock",
                      fs::file_time_type::clock::now() - std::chrono::minutes(1));

  // The job might only be suspended, so a reader changes nothing.
  const auto parts = [&] {
    return read_file(scratch / "runs.db") + read_file(scratch / "runs.db-wal") +
           read_file(scratch / "runs.db-shm");
  };
  const std::string before = parts();
  EXPECT_EQ(lockstep({"runs", "--json"}).json()[0]["status"], "crashed");
  EXPECT_EQ(lockstep({"merge", "runs.db", "--db", "own.db", "--json"}).json()["added"], 1);
  EXPECT_TRUE(parts() == before);
  EXPECT_EQ(lab({"resume", "1"}).code, 0);
  EXPECT_EQ(sql("SELECT status, ticks FROM runs"), R"([["finished", 300]])"_json);
  EXPECT_THAT(scratch.files(), ElementsAre("own.db", "runs.db"));
}

struct ReaderWithoutPermission : Sharing {
  // It stands still in the middle of its rows while `meddle` runs.
  Exit read_around(const std::function<void()>& meddle) {
    run({"ants", "-p", "ants=1000"});
    run({"ants", "-p", "ants=1000"});
    fs::permissions(scratch / "runs.db", fs::perms::owner_read);
    Words words = as_user({"query", "SELECT * FROM samples_positions", "--format", "csv"});
    words.insert(words.begin(), {"bash", "-c",
                                 R"(set -o pipefail; "$@" | { read -r; touch begun;
                                    until [ -e go ]; do sleep 0.01; done; wc -l; })",
                                 "reader"});
    Process reader(words, scratch.folder());
    while (!fs::exists(scratch / "begun"))
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    fs::permissions(scratch / "runs.db", fs::perms::owner_write, fs::perm_options::add);
    meddle();
    scratch.write("go", "");
    return reader.wait();
  }
};

TEST_F(ReaderWithoutPermission, SeesOneStateWhileTheOwnerDeletesARun) {
  const Exit exit = read_around([&] { EXPECT_EQ(lockstep({"delete", "2", "--compact"}).code, 0); });
  EXPECT_EQ(exit.code, 0) << exit.err;
  EXPECT_EQ(exit.out, "202000\n");
  EXPECT_EQ(value("SELECT count(*) FROM runs"), 1);
}

TEST_F(ReaderWithoutPermission, IsToldIfAnotherProgramChangesTheFile) {
  const Exit exit = read_around([&] {
    EXPECT_EQ(call("sqlite3", {"runs.db", "UPDATE runs SET seed = 0; PRAGMA wal_checkpoint"}).code,
              0);
  });
  EXPECT_EQ(exit.code, 3);
  EXPECT_THAT(exit.err, HasSubstr("was changed by another program"));
}

}  // namespace
}  // namespace sharing
