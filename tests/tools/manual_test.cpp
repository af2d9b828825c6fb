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

TEST_F(Manual, TheExperimentFileRuns) {
  scratch.write("e.json", blocks("commands.md", "json").at(0));
  EXPECT_EQ(run({"e.json"})["ticks"], 500);
}

TEST_F(Manual, TheQueriesGiveRows) {
  run({"ants"});
  run({"gossip"});
  expect_rows_from_each_query("database.md");
}

}  // namespace
