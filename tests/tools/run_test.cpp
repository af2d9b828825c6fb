#include <support/cli.hpp>

namespace {

using support::Json;
using support::Words;
using Running = support::CliTest;

TEST_F(Running, RecordsTheRunWithItsInputsAndProvenance) {
  const Json result =
      run({"ants", "--seed", "42", "--ticks", "10", "-p", "ants=7", "--label", "it's one"});
  EXPECT_EQ(sql("SELECT id, status, ticks, fingerprint FROM runs")[0],
            Json::array({result["run"], "finished", 10, result["fingerprint"]}));
  EXPECT_GT(result["seconds"], result["step_seconds"]);
  EXPECT_EQ(sql("SELECT model, label, seed, error, length(uuid), length(build_id), ended_at >= "
                "started_at FROM runs"),
            R"([["ants", "it's one", 42, null, 36, 40, 1]])"_json);
  EXPECT_THAT(value("SELECT command_line FROM runs"),
              HasSubstr(R"(-p ants=7 --label 'it'\''s one')"));
  EXPECT_THAT(value("SELECT compiler_flags FROM runs"), HasSubstr("-ffp-contract=off"));
  EXPECT_EQ(sql("SELECT count(*), max(tick) FROM samples_positions"), "[[77, 10]]"_json);
  EXPECT_EQ(value("SELECT digest FROM fingerprints WHERE tick = 10"), result["fingerprint"]);
  EXPECT_EQ(value("PRAGMA user_version"), 2);
  EXPECT_THAT(scratch.files(), ElementsAre("runs.db"));
}

TEST_F(Running, ADrawnSeedAndTheStoredExperimentReproduceTheRun) {
  const Json first = run({"gossip"});
  EXPECT_LT(first["seed"], 1LL << 53);
  EXPECT_NE(run({"gossip"})["seed"], first["seed"]);
  scratch.write("again.json", value("SELECT experiment FROM runs"));
  EXPECT_EQ(run({"again.json"})["fingerprint"], first["fingerprint"]);
  EXPECT_EQ(value("SELECT experiment FROM runs WHERE id = 3"),
            value("SELECT experiment FROM runs"));
}

TEST_F(Running, OptionsOverrideTheFile) {
  scratch.write("e.json",
                R"({"model": "ants", "label": "file", "seed": 1, "ticks": 4, "params": {"ants": 2},
      "watchers": [{"type": "samples", "name": "p", "group": "mysimu", "role": "ant", "fields": ["x"], "every": 3}]})");
  run({"e.json"});
  run({"e.json", "--seed", "2", "-p", "ants=1e0", "--watch", "samples:name=p,fields=y,x,from=3"});
  run({"e.json", "--no-watch", "--fingerprint-every", "0"});
  EXPECT_EQ(sql("SELECT run, label, seed, count(*), count(y) FROM samples_p JOIN runs ON id = run "
                "GROUP BY run"),
            R"([[1, "file", 1, 6, 0], [2, "file", 2, 2, 2]])"_json);
  EXPECT_EQ(value("SELECT count(*) FROM fingerprints WHERE run = 3"), 0);
}

TEST_F(Running, ParametersAreStoredWithTheirOwnTypes) {
  run({"zoo", "-p", "rate=.25", "-p", "flag=True", "-p", "note=007", "-p", "sizes=1, 2"});
  EXPECT_EQ(
      sql("SELECT name, value FROM params ORDER BY name").dump(),
      R"([["at",5],["fault","none"],["flag",1],["note","007"],["rate",0.25],["sizes","[1,2]"]])");
}

TEST_F(Running, BadOptionsAreRefusedBeforeAnythingIsWritten) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"ant"}, "did you mean 'ants'?"},
      {{}, "MODEL|FILE.json is missing"},
      {{"ants", "stray"}, "unexpected argument 'stray'"},
      {{"ants", "--se", "1"}, "did you mean '--seed'?"},
      {{"ants", "--seed", "1", "--seed", "2"}, "--seed is given twice"},
      {{"ants", "--seed", "-1"}, "seed: must be at least 0"},
      {{"ants", "--ticks", "1,5"}, "ticks: must be a whole number"},
      {{"ants", "-p", "antz=1"}, "unknown parameter 'antz'; did you mean 'ants'?"},
      {{"ants", "-p", "ants"}, "name=value"},
      {{"ants", "-p", "ants=2.5"}, "ants: must be a whole number"},
      {{"ants", "-p", "ants=1e12"}, "must be from 0 to 100000000"},
      {{"ants", "--watch", "sample"}, "did you mean 'samples'?"},
      {{"ants", "--watch", "samples:evry=2"}, "did you mean 'every'?"},
      {{"ants", "--watch", "samples:every=0"}, "every: must be at least 1"},
      {{"ants", "--watch", "samples:from=5,to=4"}, "'to' is before 'from'"},
      {{"ants", "--watch", "samples:fields=x,z"}, "unknown field 'z'"},
      {{"ants", "--watch", "stats:by=z"}, "unknown field 'z'"},
      {{"ants", "--watch", "stats:by=x"}, "cannot split by 'x'"},
      {{"ants", "--watch", "stats:role=aunt"}, "did you mean 'ant'?"},
      {{"ants", "--watch", "samples", "--watch", "samples"}, "two watchers record samples_ant"},
      {{"ants", "--watch", "stats", "--no-watch"}, "contradict"},
      {{"ants", "--log-level", "dbug"}, "did you mean 'debug'?"},
      {{"ants", "--db", "nowhere/runs.db"}, "there is no folder"},
      {{"missing.json"}, "missing.json: No such file"}};
  for (auto [words, message] : cases) {
    words.insert(words.begin(), "run");
    expect_refusal(lockstep(words), message);
  }
}

TEST_F(Running, BadFilesAreRefusedWithThePlace) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"model": "ants", "tick": 5})", "e.json: unknown key 'tick'; did you mean 'ticks'?"},
      {R"({"seed": 1})", "e.json: 'model' is missing"},
      {R"({"model": "ants", "params": {"ants": "9"}})",
       "e.json: params.ants: must be a whole number"},
      {R"({"model": "ants", "params": []})", "e.json: params: must be an object"},
      {R"({"model": "ants", "watchers": [{"type": "stats", "feilds": []}]})",
       "e.json: watchers[0]: unknown key 'feilds'"},
      {R"({"model": "ants", "seed": 1, "seed": 2})", "e.json: seed: the key appears twice"},
      {"", "e.json: parse error at line 1"}};
  for (const auto& [text, message] : cases) {
    scratch.write("e.json", text);
    expect_refusal(lockstep({"run", "e.json"}), message);
  }
}

TEST_F(Running, CommonSlipsInAFileAreNamed) {
  using namespace std::string_literals;
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{\"model\": \"ants\",\r\n}", "line 2, column 1.*no trailing comma"},
           {R"({"model": "ants", "watchers": ["stats", ]})", "no trailing comma"},
           {R"({"model": "flocking", "params": {"vision": 2,25}})", "decimal point"},
           {"\xff\xfe{\0}\0"s, "UTF-16"},
           {"{\0}\0"s, "UTF-16"}}) {
    scratch.write("e.json", text);
    const support::Exit exit = lockstep({"run", "e.json"});
    expect_refusal(exit, "e.json: ");
    EXPECT_THAT(exit.err, testing::ContainsRegex(cause));
  }
}

TEST_F(Running, AnArgumentThatIsNotUtf8IsRefusedBeforeAnythingIsStored) {
  scratch.write("s.json", R"({"model": "ants", "seed": 1, "replicates": 2})");
  for (const auto& [command, subject] : {std::pair{"run", "ants"}, {"sweep", "s.json"}}) {
    const support::Exit exit = lockstep({command, subject, "--label", "caf\xe9"});
    EXPECT_EQ(exit.code, 2);
    EXPECT_THAT(exit.err, testing::HasSubstr("'caf\uFFFD' is stored with the run"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "runs.db"));
  }
}

TEST_F(Running, AnyScriptAndAnyLocaleGiveTheSameRun) {
  const auto plain = run({"flocking", "--seed", "1", "--ticks", "2", "-p", "vision=2.5"});
  std::filesystem::create_directory(scratch / "蟻 ü");
  scratch.write(
      "蟻 ü/e.json",
      R"({"model": "flocking", "seed": 1e0, "ticks": 2.0, "label": "鳥 1", "params": {"vision": 2.5}})");
  for (const char* locale : {"LC_ALL=de_DE.UTF-8", "LC_ALL=nowhere"}) {
    EXPECT_EQ(call("env", {locale, LOCKSTEP_PROGRAM, "run", "蟻 ü/e.json", "--db", "蟻 ü/a b.db",
                           "--json"})
                  .json()["fingerprint"],
              plain["fingerprint"]);
  }
  EXPECT_EQ(lockstep({"delete", "蟻 ü/a b.db:1"}).code, 0);
  EXPECT_EQ(lockstep({"compare", "1", "蟻 ü/a b.db:鳥 1"}).code, 0);
}

#ifndef __SANITIZE_ADDRESS__
TEST_F(Running, WhatIsPastALimitIsRefusedInLittleMemory) {
  scratch.write("huge.json", "");
  std::filesystem::resize_file(scratch / "huge.json", std::uintmax_t{3} << 30);
  scratch.write("deep.json", std::string(1'000'000, '['));
  scratch.write("wide.json",
                R"({"model": "ants", "seed": 1, "sweep": {"ants": {"from": 1, "to": 1e7}}})");
  for (const auto& [command, message] :
       std::vector<std::pair<std::string, std::string>>{{"run huge.json", "larger than 64 MiB"},
                                                        {"run deep.json", "64 levels"},
                                                        {"sweep wide.json", "over 1000000 values"},
                                                        {"run ants -p ants=1e9", "to 100000000"}}) {
    expect_refusal(call("sh", {"-c", "ulimit -v 100000; exec \"$0\" " + command, LOCKSTEP_PROGRAM}),
                   message);
  }
}
#endif

TEST_F(Running, ADatabaseNameIsNeverAUri) {
  for (const char* name : {"./:memory:", "file:a?mode=memory"}) {
    run({"ants", "--db", name});
    EXPECT_EQ(lockstep({"runs", "--db", name, "--json"}).json().size(), 1);
  }
}

TEST_F(Running, AModelMayHaltBeforeTheLimit) {
  EXPECT_EQ(run({"zoo", "-p", "fault=halt"})["ticks"], 6);
}

TEST_F(Running, AModelThatThrowsFailsItsRunAndKeepsTheTicksBefore) {
  const Json whole = run({"zoo", "--seed", "1", "--ticks", "5"});
  const support::Exit exit =
      lab({"run", "zoo", "--seed", "1", "-p", "fault=tick", "--fingerprint-every", "0", "--watch",
           "stats:role=lamp", "--json"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_THAT(exit.err, HasSubstr("model zoo, tick 5: agent 51 (Lamp): blown"));
  EXPECT_EQ(exit.json()["fingerprint"], whole["fingerprint"]);
  EXPECT_EQ(sql("SELECT status, ticks, max(tick) FROM runs JOIN metrics ON run = id WHERE id = 2"),
            R"([["failed", 5, 5]])"_json);

  EXPECT_EQ(lab({"run", "zoo", "-p", "fault=set_up"}).code, 3);
  EXPECT_EQ(sql("SELECT status, ticks, error FROM runs WHERE id = 3"),
            R"([["failed", null, "model zoo, set-up: no zoo today"]])"_json);
}

TEST_F(Running, AUsersWatcherTypeGetsATableOfItsOwn) {
  run({"zoo", "--seed", "1", "--watch", "moody:above=2,every=5", "--watch",
       "samples:role=creature,every=5"});
  const Json rows = sql("SELECT * FROM moody");
  EXPECT_GT(rows.size(), 10);
  EXPECT_EQ(rows, sql("SELECT run, tick, agent, mood FROM samples_creature WHERE mood > 2"));
  EXPECT_THAT(lab({"watchers", "moody"}).out, HasSubstr("above"));
}

TEST_F(Running, TheConsoleAndTheLogStayOutOfJson) {
  EXPECT_THAT(lockstep({"run", "ants", "--ticks", "1", "--watch", "console"}).out,
              HasSubstr("tick 1: ant.count 100, ant.x.max 0."));
  EXPECT_EQ(run({"ants", "--watch", "console"})["status"], "finished");
  EXPECT_THAT(lab({"run", "zoo", "--log-level", "debug"}).err,
              HasSubstr("debug tick 0 agent 1: luck"));
  EXPECT_EQ(lab({"run", "zoo", "--log-level", "debug", "--log-file", "log"}).err, "");
  EXPECT_THAT(support::read_file(scratch / "log"), HasSubstr("debug tick 0 agent 1: luck"));
}

TEST_F(Running, ProgressShowsOnATerminalOnly) {
  const std::string command =
      std::string("'") + LOCKSTEP_PROGRAM + "' run ants --pace 0.01 --ticks 80";
  EXPECT_THAT(call("script", {"-qec", command, "/dev/null"}).out,
              testing::ContainsRegex("tick [0-9]+ of 80, [0-9.]+ ticks/s, [0-9]+ s left"));
  EXPECT_EQ(call("sh", {"-c", command}).err, "");
}

}  // namespace
