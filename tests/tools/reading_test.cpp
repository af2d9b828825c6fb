// The commands that write nothing.
#include <support/cli.hpp>

namespace {

using support::Json;
using Reading = support::CliTest;

TEST_F(Reading, EveryCommandHasHelp) {
  for (const char* command : {"models", "watchers", "run", "runs", "show", "query", "compare"}) {
    EXPECT_THAT(lockstep({"--help"}).out, HasSubstr(command));
    EXPECT_THAT(lockstep({command, "--help"}).out,
                HasSubstr(std::string("Usage: lockstep ") + command));
  }
  expect_refusal(lockstep({"comprae"}), "did you mean 'compare'?");
  expect_refusal(lockstep({}), "Usage");
}

TEST_F(Reading, ModelsDescribesAModel) {
  const Json gossip = lockstep({"models", "gossip", "--json"}).json();
  EXPECT_EQ(gossip["params"][0]["default"], 100);
  EXPECT_EQ(gossip["params"][0]["min"], 1);
  EXPECT_EQ(gossip["roles"], R"([{"group": "gossip", "role": "peer"}])"_json);
  EXPECT_EQ(gossip["fields"], R"([{"agent": "Peer", "name": "informed", "type": "boolean"}])"_json);
  EXPECT_EQ(gossip["watchers"], R"(["stats", "messages", "population"])"_json);
  EXPECT_THAT(lab({"models", "zoo"}).out, HasSubstr("none, set_up, tick, halt, blip"));
}

TEST_F(Reading, NeverCreatesTheDatabase) {
  for (const auto& words : std::vector<support::Words>{
           {"runs"}, {"show", "1"}, {"query", "SELECT 1"}, {"compare", "1", "2"}}) {
    expect_refusal(lockstep(words), "there is no database runs.db");
  }
}

TEST_F(Reading, ARunIsNamedByIdLastOrLabelInAnyFile) {
  for (const char* label : {"twin", "twin", "a:b", "1"})
    run({"ants", "--ticks", "1", "--label", label});
  run({"gossip", "--db", "old"});
  const auto id = [&](const char* name) { return lockstep({"show", name, "--json"}).json()["id"]; };
  EXPECT_EQ(id("1"), 1);
  EXPECT_EQ(id("last"), 4);
  EXPECT_EQ(id("a:b"), 3);
  EXPECT_EQ(id("runs.db:a:b"), 3);
  const Json old = lockstep({"show", "old:last", "--json"}).json();
  EXPECT_EQ(old["params"]["agents"], 100);
  EXPECT_EQ(old["rows"]["messages"], 3000);
  EXPECT_EQ(old["metrics"]["peer.count"], 100);
  EXPECT_THAT(lockstep({"show", "old:1"}).out, testing::ContainsRegex("status +finished"));
  EXPECT_THAT(lockstep({"show", "twin"}).err, HasSubstr("name one by its id: 1, 2"));
  EXPECT_THAT(lockstep({"show", "twni"}).err, HasSubstr("did you mean 'twin'?"));
  EXPECT_THAT(lockstep({"show", "9"}).err, HasSubstr("its last is 4"));
}

TEST_F(Reading, QueryKeepsNumbersExactAndTextAsText) {
  run({"ants"});
  const std::string select =
      "-- a comment\nSELECT 9007199254740993 AS a, 0.1 + 0.2 AS a, -1e999 AS b, NULL AS c, '' AS "
      "d, "
      "'x,\"y\"' || char(10) AS e, '=1+1' AS f;";
  EXPECT_EQ(
      lockstep({"query", select, "--format", "csv"}).out,
      "a,a,b,c,d,e,f\n9007199254740993,0.30000000000000004,-Inf,,\"\",\"x,\"\"y\"\"\n\",'=1+1\n");
  EXPECT_THAT(lockstep({"query", select, "--format", "csv", "--raw"}).out, HasSubstr(",=1+1"));
  EXPECT_EQ(
      lockstep({"query", select, "--json"}).out,
      R"([{"a":9007199254740993,"a:2":0.30000000000000004,"b":-1e999,"c":null,"d":"","e":"x,\"y\"\n","f":"=1+1"}])"
      "\n");
  EXPECT_EQ(lockstep({"query", "SELECT 'é' || char(10) AS text, 5 AS number"}).out,
            "text  number\n----  ------\né\\n        5\n");
  EXPECT_EQ(lockstep({"query", "SELECT 1 WHERE false", "--json"}).out, "[]\n");
  EXPECT_EQ(std::ranges::count(lockstep({"query", "SELECT * FROM samples_positions"}).out, '\n'),
            10'102);
}

TEST_F(Reading, QueryCannotWriteAndRefusesWrongSql) {
  run({"ants"});
  const std::string before = support::read_file(scratch / "runs.db");
  for (const char* statement :
       {"DELETE FROM runs", "VACUUM INTO 'copy.db'", "PRAGMA user_version = 9",
        "SELECT 1; DROP TABLE runs", "SELECT \"sede\" FROM runs", "SELEC 1", "", "SELECT ?"}) {
    EXPECT_EQ(lockstep({"query", statement}).code, 2) << statement;
  }
  EXPECT_NE(lockstep({"query", "ATTACH 'new.db' AS other"}).code, 0);
  EXPECT_TRUE(support::read_file(scratch / "runs.db") == before);
  EXPECT_THAT(scratch.files(), ElementsAre("runs.db"));
}

TEST_F(Reading, OutputThatCannotBeWrittenIsAFailure) {
  run({"ants"});
  EXPECT_EQ(call("sh", {"-c", R"("$0" runs > /dev/full)", LOCKSTEP_PROGRAM}).code, 3);
}

TEST_F(Reading, ShowCountsTheRowsOfAgentsAndRolesToo) {
  run({"ants", "-p", "ants=7", "--ticks", "2"});
  const support::Json rows = lockstep({"show", "last", "--json"}).json()["rows"];
  EXPECT_EQ(rows["samples_positions"], 21);
  EXPECT_EQ(rows["agents"], 7);
  EXPECT_EQ(rows["memberships"], 7);
}

}  // namespace
