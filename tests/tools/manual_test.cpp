// What the manual shows must work.
#include <support/cli.hpp>

namespace {

struct Manual : support::CliTest {
  static std::vector<std::string> blocks(const std::string& page, const std::string& language) {
    const std::string text = support::read_file(std::string(SOURCE_FOLDER) + "/docs/" + page);
    const std::string fence = "```" + language + '\n';
    std::vector<std::string> found;
    for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
      at += fence.size();
      found.push_back(text.substr(at, text.find("```", at) - at));
    }
    EXPECT_THAT(found, testing::Not(IsEmpty())) << page;
    return found;
  }

  void expect_rows_from_each_query(const std::string& page) const {
    for (const std::string& statement : blocks(page, "sql")) {
      const support::Exit exit = lockstep({"query", statement, "--json"});
      ASSERT_EQ(exit.code, 0) << statement << exit.err;
      EXPECT_THAT(exit.json(), testing::Not(IsEmpty())) << statement;
    }
  }
};

TEST_F(Manual, TheFirstModelRunsAnEpidemic) {
  ASSERT_EQ(call(EPIDEMIC_PROGRAM, {"run", "epidemic", "--seed", "1", "-p", "recovery=0.2"}).code,
            0);
  EXPECT_GT(value("SELECT max(value) FROM metrics WHERE name = 'person[health=recovered].count'"),
            900);
}

TEST_F(Manual, TheCowsEatWhatTheMeadowLoses) {
  ASSERT_EQ(call(FARM_PROGRAM, {"run", "farm", "--seed", "1"}).code, 0);
  const double eaten = value("SELECT sum(eaten) FROM samples_cow WHERE tick = 50");
  EXPECT_GT(eaten, 300);
  EXPECT_NEAR(value("SELECT sum(value) FROM environment_grass WHERE tick = 50"), 600 - eaten, 1e-9);
}

TEST_F(Manual, TheExperimentFileRuns) {
  scratch.write("e.json", blocks("commands.md", "json").at(0));
  EXPECT_EQ(run({"e.json"})["ticks"], 500);
}

TEST_F(Manual, TheSweepAndTheInterventionRun) {
  scratch.write("study.json", blocks("sweeps.md", "json").at(0));
  EXPECT_EQ(lockstep({"sweep", "study.json", "--ticks", "5", "--json"}).json()["finished"], 60);
  expect_rows_from_each_query("sweeps.md");
  scratch.write("e.json", blocks("reproducibility.md", "json").at(0));
  EXPECT_EQ(run({"e.json"})["status"], "finished");
}

TEST_F(Manual, TheQueriesGiveRows) {
  for (const char* model : {"ants", "gossip", "wolf_sheep"}) run({model, "--seed", "1"});
  run({"wolf_sheep", "--seed", "1", "-p", "regrowth=40", "--watch", "population", "--watch",
       "stats:role=wolf"});
  expect_rows_from_each_query("cookbook.md");
}

TEST_F(Manual, TheTaskQueriesGiveUtilisationDelayAndTheTree) {
  run({scenario("workshop")});
  const std::vector<std::string> queries = blocks("task-agents.md", "sql");
  EXPECT_EQ(sql(queries.at(0)), R"([["planner", 0.95], ["saw-1", 0.53], ["saw-2", 0.32]])"_json);
  EXPECT_EQ(sql(queries.at(1)), R"([["build", 3.5, 7], ["cut", 0, 0], ["glue", 0, 0]])"_json);
  EXPECT_EQ(
      sql(queries.at(2)),
      R"([[0, 1, "build", 0, 9], [1, 3, "cut", 1, 4], [1, 4, "cut", 1, 4], [1, 7, "glue", 6, 8]])"_json);
}

}  // namespace
