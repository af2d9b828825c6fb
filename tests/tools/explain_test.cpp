// Interventions, and how `compare` explains a difference.
#include <support/cli.hpp>

namespace {

using support::Json;
using support::Words;

struct Explaining : support::CliTest {
  void walk(Words options, const std::string& edit = "") const {
    options.insert(options.begin(),
                   {"LAB_EDIT=" + edit, LAB_PROGRAM, "run", "faulty", "--seed", "1"});
    const support::Exit exit = call("env", options);
    EXPECT_EQ(exit.code, 0) << exit.err;
  }

  // Of the last two runs. The `lockstep` program lacks their model.
  [[nodiscard]] Json compare(const char* program, const Words& options = {}) const {
    Words words{"compare", std::to_string(value("SELECT max(id) - 1 FROM runs").get<int>()), "last",
                "--json"};
    words.insert(words.end(), options.begin(), options.end());
    const support::Exit exit = call(program, words);
    EXPECT_EQ(exit.code, exit.json()["identical"] ? 0 : 1) << exit.err;
    return exit.json();
  }

  void intervene(const std::string& model, const std::string& set) const {
    scratch.write("e.json", R"({"seed": 1, "model": ")" + model + R"(", "set": [)" + set + "]}");
  }
};

TEST_F(Explaining, AnInterventionComesBeforeItsTickIsSampled) {
  intervene(
      "ants",
      R"({"tick": 37, "agent": 12, "field": "x", "value": 5.0}, {"tick": 0, "agent": 1, "field": "y", "value": -2})");
  run({"e.json"});
  EXPECT_EQ(value("SELECT x FROM samples_positions WHERE tick = 37 AND agent = 12"), 5);
  EXPECT_NEAR(value("SELECT x FROM samples_positions WHERE tick = 38 AND agent = 12"), 5, 0.5);
  EXPECT_EQ(value("SELECT value FROM metrics WHERE tick = 0 AND name = 'ant.y.min'"), -2);

  intervene(
      "termites",
      R"({"tick": 100, "agent": 2, "field": "errand", "value": "get_away"}, {"tick": 100, "agent": 2, "field": "heading", "value": 450})");
  run({"e.json", "--ticks", "100"});
  EXPECT_EQ(sql("SELECT errand, heading FROM samples_termite WHERE tick = 100 AND agent = 2"),
            R"([["get_away", 90]])"_json);
}

TEST_F(Explaining, AnImpossibleInterventionIsRefused) {
  for (const auto& [set, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"tick": 1, "agent": 1, "field": "erand", "value": 1})", "did you mean 'errand'"},
           {R"({"tick": 1, "agent": 1, "field": "errand", "value": 1})",
            "set[0]: cannot set 'errand' of agent 1"},
           {R"({"tick": 1, "agent": 1, "field": "carrying", "value": true})", "it is a getter"},
           {R"({"tick": 0, "agent": 999, "field": "x", "value": 1})", "no such agent"},
           {R"({"tick": 2001, "agent": 1, "field": "x", "value": 1})", "after the run's limit"}}) {
    intervene("termites", set);
    expect_refusal(lockstep({"run", "e.json"}), message);
  }
  intervene("termites", R"({"tick": 3, "agent": 999, "field": "x", "value": 1})");
  const support::Exit unborn = lockstep({"run", "e.json"});
  EXPECT_EQ(unborn.code, 3);
  EXPECT_THAT(unborn.err, HasSubstr("tick 3: cannot set 'x' of agent 999"));
}

TEST_F(Explaining, OneUlpIsFoundInTheRecordWithTheMailBeforeIt) {
  walk({"--watch", "samples:role=walker", "--watch", "messages"});
  walk({"--watch", "samples:role=walker,name=other", "--watch", "messages", "-p", "flaw=ulp"});
  const Json found = compare(LOCKSTEP_PROGRAM)["divergence"];
  EXPECT_EQ(found["source"], "record");
  EXPECT_EQ(Json({found["tick"], found["agent"], found["field"]}), R"([5, 3, "x"])"_json);
  EXPECT_EQ(found["a"], value("SELECT x FROM samples_walker WHERE tick = 5 AND agent = 3"));
  EXPECT_EQ(found["b"], std::nextafter(found["a"].get<double>(), HUGE_VAL));
  EXPECT_EQ(found["received"]["a"],
            R"([{"id": 17, "sender": 2, "subject": "Letter", "payload": {"weight": 1.0}}])"_json);
  EXPECT_EQ(found["spread"][0], R"({"tick": 5, "differing": 1, "compared": 5})"_json);
}

TEST_F(Explaining, WhatWasNotRecordedIsFoundByARerunOrSaidToBeUnseen) {
  walk({"--fingerprint-every", "0"});
  walk({"--fingerprint-every", "10", "-p", "flaw=ulp"});
  const Json result = compare(LAB_PROGRAM);
  const Json& found = result["divergence"];
  EXPECT_EQ(Json({found["tick"], found["exact"], found["agent"], found["field"], found["source"]}),
            R"([5, true, 3, "x", "rerun"])"_json);
  EXPECT_EQ(found["received"]["b"][0]["sender"], 2);
  EXPECT_TRUE(result["metrics"]["lead"]["a"].is_number());

  for (const Json& blind : {compare(LOCKSTEP_PROGRAM), compare(LAB_PROGRAM, {"--patience", "0"})}) {
    EXPECT_EQ(blind["divergence"]["exact"], false);
    EXPECT_FALSE(blind["divergence"].contains("agent"));
    EXPECT_THAT(blind["unseen"].dump(), testing::ContainsRegex("no model 'faulty'|--patience"));
  }
}

TEST_F(Explaining, AMessageABirthAndARoleAreNamedFromEitherSource) {
  for (const auto& [flaw, expected] : std::vector<std::pair<std::string, Json>>{
           {"letter", {{"kind", "message"}, {"agent", 3}, {"message", 23}}},
           {"birth", {{"kind", "birth"}, {"agent", 6}, {"a", nullptr}, {"b", "Walker twin"}}},
           {"role",
            {{"kind", "role"}, {"agent", 3}, {"role", "member in park"}, {"b", "takes it"}}}}) {
    walk({"--watch", "messages", "--watch", "population"});
    walk({"--watch", "messages", "--watch", "population", "-p", "flaw=" + flaw});
    const Json recorded = compare(LOCKSTEP_PROGRAM)["divergence"];
    walk({});
    walk({"-p", "flaw=" + flaw});
    for (const Json& found : {recorded, compare(LAB_PROGRAM)["divergence"]}) {
      EXPECT_EQ(found["tick"], 5);
      for (const auto& [key, fact] : expected.items()) EXPECT_EQ(found[key], fact) << found;
    }
  }
}

TEST_F(Explaining, ADifferenceThatHealsBetweenDigestsIsNeverCalledIdentical) {
  for (const char* fault : {"fault=none", "fault=blip"})
    run({"zoo", "--seed", "1", "-p", fault, "--fingerprint-every", "0", "--watch",
         "samples:role=lamp"});
  for (const char* program : {LAB_PROGRAM, LOCKSTEP_PROGRAM}) {
    const Json found = compare(program)["divergence"];
    EXPECT_EQ(Json({found["tick"], found["field"], found["b"]}), R"([6, "lit", 1])"_json);
  }
  walk({"--fingerprint-every", "0"});
  walk({"--fingerprint-every", "0", "-p", "unused=1"});
  EXPECT_EQ(compare(LAB_PROGRAM)["every_tick"], true);
}

TEST_F(Explaining, ARerunOfChangedCodeIsNotPassedOffAsTheRun) {
  walk({}, "shift");
  walk({"--fingerprint-every", "4"});
  const Json result = compare(LAB_PROGRAM);
  EXPECT_EQ(result["divergence"]["tick"], 8);
  EXPECT_THAT(result["unseen"].dump(), HasSubstr("does not reproduce runs.db:1"));
}

TEST_F(Explaining, PositionsAndPatchesAreExplained) {
  run({"flocking", "--seed", "1", "--no-watch"});
  intervene("flocking", R"({"tick": 9, "agent": 7, "field": "y", "value": 1.5})");
  run({"e.json", "--no-watch"});
  const support::Exit exit = lockstep({"compare", "1", "2"});
  EXPECT_THAT(exit.out, testing::ContainsRegex("agent 7, environment sky, field y +[0-9.]+ +1.5"));
  EXPECT_THAT(exit.out, HasSubstr("1 of 200 agents differ"));
  for (const char* regrowth : {"regrowth=20", "regrowth=21"})
    run({"wolf_sheep", "--seed", "1", "-p", regrowth});
  const Json found = compare(LOCKSTEP_PROGRAM)["divergence"];
  EXPECT_EQ(found["a"],
            value("SELECT value FROM environment_regrowth WHERE run = 3 AND tick = 0 AND x = " +
                  found["x"].dump() + " AND y = " + found["y"].dump()));
}

TEST_F(Explaining, AToleranceIsAbsoluteOrRelativeAndNeedsSomethingRecorded) {
  for (const char* drift : {"drift=100", "drift=100.001"})
    walk({"--watch", "samples:role=walker", "--watch", "messages", "-p", drift});
  const auto passes = [&](const char* bound) {
    return compare(LOCKSTEP_PROGRAM, {"--tolerance", bound})["identical"] == true;
  };
  EXPECT_TRUE(passes("0.013") && passes("0.002%") && passes("abs=0,rel=2e-5"));
  EXPECT_FALSE(passes("rel=5e-6") || passes("0"));
  EXPECT_EQ(compare(LOCKSTEP_PROGRAM, {"--tolerance", "0.0075"})["divergence"]["tick"], 8);
  EXPECT_EQ(lockstep({"compare", "1", "2", "--tolerance", "0,5"}).code, 2);

  walk({"--watch", "samples:role=walker", "--watch", "messages", "-p", "drift=100", "--ticks",
        "11"});
  EXPECT_FALSE(passes("1e9"));
  for (const char* seed : {"1", "2"}) run({"ants", "--seed", seed, "--no-watch"});
  EXPECT_FALSE(passes("1e9"));
}

}  // namespace
