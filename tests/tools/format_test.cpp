// Files of format 1 must open in every later release. format_1/README.md says what these hold.
#include <sys/file.h>

#include <csignal>
#include <set>
#include <support/cli.hpp>
#include <support/contents.hpp>

namespace formats {
namespace {

namespace fs = std::filesystem;
using support::Exit;
using support::Json;
using support::Process;
using support::Words;

struct Format : support::CliTest {
  Format() {
    restore("runs.db");
    restore("old.db");
    names_ = support::Sql(scratch / "old.db")
                 .column(
                     "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT "
                     "GLOB '_*'");
  }

  // As it was left by a kill, with its log.
  void restore(const std::string& name) const {
    for (const std::string suffix : {"", "-wal"}) {
      fs::copy_file(SOURCE_FOLDER "/tests/tools/format_1/runs.db" + suffix,
                    scratch / (name + suffix), fs::copy_options::overwrite_existing);
    }
  }

  // The rows of every table and view that format 1 documents, and of the user's own.
  [[nodiscard]] Json rows_in(const std::string& file) const {
    const support::Sql db(scratch / file);
    Json all;
    for (const Json& name : names_) {
      const std::string columns =
          support::Sql(scratch / "old.db")
              .value(fmt::format(
                  R"(SELECT group_concat('"' || name || '"') FROM pragma_table_info('{}'))",
                  name.get<std::string>()));
      Json rows = db(fmt::format(R"(SELECT {} FROM "{}")", columns, name.get<std::string>()));
      std::sort(rows.begin(), rows.end());
      all[name.get<std::string>()] = rows.dump();  // As text, in which 3 is not 3.0.
    }
    return all;
  }

  void expect_whole() const {
    EXPECT_EQ(value("PRAGMA integrity_check"), "ok");
    const Json now = rows_in("runs.db");
    const Json before = rows_in("old.db");
    for (const auto& [name, rows] : before.items()) EXPECT_TRUE(now[name] == rows) << name;
  }

 private:
  Json names_;
};

TEST_F(Format, EveryTableAndViewGivesTheSameRowsAfterTheUpgrade) {
  const Json before = rows_in("runs.db");
  for (const auto& [name, rows] : before.items()) EXPECT_NE(rows, "[]") << name;
  EXPECT_EQ(lockstep({"runs"}).err, "runs.db has been upgraded to format 2.\n");
  EXPECT_EQ(value("PRAGMA user_version"), 2);
  expect_whole();
}

TEST_F(Format, TheUpgradeGivesEachErrorItsKind) {
  const std::map<std::string, std::string> errors{
      {"set-up", "model M, set-up: broken"},
      {"model", "model M, tick 3: agent 1 (Ant): set-up: broken"},
      {"deadlock", "model M, deadlock after cycle 4:"},
      {"input", "model M, inputs[0]: there is no agent 9"},
      {"watcher", "model M, tick 3: watcher Tape: torn"},
      {"storage", "cannot store the run: disk full"}};
  const Json ids = support::Sql(scratch / "runs.db").column("SELECT id FROM runs ORDER BY id");
  for (std::size_t index = 0; const auto& [kind, error] : errors) {
    std::ignore = sql(fmt::format(
        "UPDATE runs SET status = 'failed', model = 'M', label = '{}', error = '{}' WHERE id = {}",
        kind, error, ids.at(index++).dump()));
  }
  EXPECT_EQ(lockstep({"runs"}).code, 0);
  EXPECT_EQ(value("SELECT count(*) FROM runs WHERE error_kind = label"), errors.size());
  EXPECT_EQ(value("SELECT count(error_kind) FROM runs"), errors.size());
}

TEST_F(Format, AUsersColumnsAndKeysSurviveTheUpgradeAndAMerge) {
  for (const std::string table : {"params", "agents", "runs"})
    std::ignore = sql("ALTER TABLE " + table + " ADD COLUMN mine DEFAULT 'kept'");
  for (const char* statement :
       {"CREATE TABLE seen (id INTEGER PRIMARY KEY, run)", "INSERT INTO seen VALUES (7, 1)",
        "CREATE TABLE details (run, seen REFERENCES seen (id))"})
    std::ignore = sql(statement);
  ASSERT_EQ(lockstep({"merge", "runs.db", "--db", "new.db"}).code, 0);
  for (const char* file : {"runs.db", "new.db"}) {
    EXPECT_EQ(
        support::Sql(scratch / file)("SELECT mine FROM params UNION SELECT mine FROM agents UNION "
                                     "SELECT mine FROM runs UNION SELECT id FROM seen"),
        R"([[7], ["kept"]])"_json);
  }
  std::ignore = sql("UPDATE runs SET uuid = 'another' WHERE id = 1");
  EXPECT_THAT(lockstep({"merge", "runs.db", "--db", "new.db"}).err,
              HasSubstr("another table refers"));
}

TEST_F(Format, AnUpgradedFileHasTheTablesOfANewOne) {
  ASSERT_EQ(lockstep({"merge", "old.db", "--db", "new.db"}).code, 0);
  ASSERT_EQ(lockstep({"delete", "--compact"}).code, 0);
  const std::string listing = R"(SELECT name, sql FROM sqlite_schema
      WHERE name NOT GLOB '_series_*' AND sql NOT LIKE '%_series_%' AND name NOT GLOB 'my_*' ORDER BY name)";
  EXPECT_EQ(sql(listing), support::Sql(scratch / "new.db")(listing));
}

TEST_F(Format, OldRunsAreReplayedComparedResumedAndMerged) {
  ASSERT_EQ(lockstep({"merge", "old.db", "--db", "new.db"}).code, 0);
  Json merged = support::contents_of(scratch / "old.db", "status != 'running'");
  merged.erase("my_means");
  EXPECT_TRUE(support::contents_of(scratch / "new.db", "status != 'crashed'") == merged);
  EXPECT_EQ(lockstep({"summary", "pair", "--json"}).json()[0]["runs"], 2);
  for (const Json& row : sql("SELECT id, model IN ('zoo', 'village'), status, experiment FROM runs "
                             "WHERE model != 'rota'")) {
    const std::string id = row[0].dump();
    const char* const program = row[1] == 1 ? LAB_PROGRAM : LOCKSTEP_PROGRAM;
    if (row[2] == "finished") {
      EXPECT_EQ(call(program, {"replay", id}).code, 0) << id;
      // Between its digests, nothing shows what the other build did.
      const bool has_gaps = Json::parse(row[3].get<std::string>())["fingerprint_every"] != 1;
      EXPECT_EQ(lockstep({"compare", id, "last", "--json"}).json()["verdict"],
                has_gaps ? "cannot tell" : "identical")
          << id;
      EXPECT_EQ(lockstep({"compare", id, "last", "--tolerance", "0"}).code, 0) << id;
      continue;
    }
    ASSERT_EQ(call(program, {"resume", id}).code, 0) << id;
    scratch.write("e.json", row[3]);
    const Json unbroken = call(program, {"run", "e.json", "--json"}).json()["run"];
    EXPECT_TRUE(support::contents_of(scratch / "runs.db", "runs.id = " + id) ==
                support::contents_of(scratch / "runs.db", "runs.id = " + unbroken.dump()))
        << id;
  }
}

TEST_F(Format, AFileThatMayNotBeChangedIsReadThroughACopy) {
  fs::create_directory(scratch / "shelf");
  fs::rename(scratch / "old.db", scratch / "shelf/old.db");
  const std::string before = support::read_file(scratch / "shelf/old.db");
  fs::permissions(scratch / "shelf", fs::perms::owner_read | fs::perms::owner_exec);
  for (Words words : {Words{"replay", "shelf/old.db:1"},
                      {"compare", "shelf/old.db:1", "1"},
                      {"merge", "shelf/old.db"},
                      {"query", "SELECT * FROM old.metrics", "--attach", "shelf/old.db"}}) {
    words.insert(words.end(), {"--db", "new.db"});
    const Exit exit = Process(as_user(words), scratch.folder()).wait();
    EXPECT_EQ(exit.code, 0) << words[0] << exit.err;
  }
  EXPECT_TRUE(support::read_file(scratch / "shelf/old.db") == before);
  fs::permissions(scratch / "shelf", fs::perms::owner_all);
}

TEST_F(Format, AFileThatTheOldReleaseIsWritingIsLeftToIt) {
  const std::string lock =
      scratch / ("runs.db-run" + value("SELECT id FROM runs WHERE status = 'running'").dump());
  const std::unique_ptr<FILE, int (*)(FILE*)> held(std::fopen(lock.c_str(), "we"), std::fclose);
  ASSERT_EQ(flock(fileno(held.get()), LOCK_EX), 0);
  for (const Words& words : {Words{"runs"}, {"run", "ants"}})
    EXPECT_THAT(lockstep(words).err, HasSubstr("an earlier release is writing"));
  EXPECT_EQ(value("PRAGMA user_version"), 1);
}

// tools/soak tries every place.
TEST_F(Format, TheUpgradeIsAllOrNothingAtEveryKillAndFullDisk) {
  const int stride = std::getenv("LOCKSTEP_KILLS") != nullptr ? 1 : 23;
  std::set<int> versions;
  for (int operation = 1; !HasFailure(); operation += stride) {
    SCOPED_TRACE(operation);
    restore("runs.db");
    Process killed(
        {"env", fmt::format("LAB_TIMING=stop:{}", operation), LAB_PROGRAM, "delete", "--compact"},
        scratch.folder());
    if (!killed.stops()) break;
    killed.signal(SIGKILL);
    killed.wait();
    versions.insert(value("PRAGMA user_version").get<int>());
    if (*versions.rbegin() == 2) break;
    expect_whole();

    restore("runs.db");
    const Exit full =
        call("env", {fmt::format("LAB_DISK=full:{}", operation), LAB_PROGRAM, "runs"});
    EXPECT_THAT(full.code, testing::AnyOf(0, 3)) << full.err;
    expect_whole();
  }
  EXPECT_THAT(versions, ElementsAre(1, 2));
  expect_whole();
}

TEST_F(Format, TheManualHasEveryColumn) {
  const std::string page = support::read_file(SOURCE_FOLDER "/docs/schema.md");
  run({"ants", "--no-watch", "--db", "new.db"});
  for (const Json& table : lockstep({"schema", "--db", "new.db", "--json"}).json()) {
    const std::size_t start = page.find("### " + table["name"].get<std::string>() + '\n');
    ASSERT_NE(start, std::string::npos) << table["name"];
    for (const Json& column : table["columns"]) {
      EXPECT_THAT(page.substr(start, page.find("\n#", start) - start),
                  HasSubstr('`' + column["name"].get<std::string>() + '`'));
    }
  }
}

}  // namespace
}  // namespace formats
