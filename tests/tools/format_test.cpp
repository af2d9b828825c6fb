// A file of format version 1 must open in every later release.
#include <support/cli.hpp>
#include <support/contents.hpp>

namespace {

using support::Json;

struct Format : support::CliTest {
  Format() {
    const std::string dump = support::read_file(SOURCE_FOLDER "/tests/tools/version_1.sql");
    EXPECT_EQ(call("sqlite3", {"-bail", "runs.db"}, dump).code, 0);
  }
};

TEST_F(Format, AVersion1FileIsReadReplayedAndAddedTo) {
  EXPECT_EQ(lockstep({"show", "1", "--json"}).json()["metrics"]["result"], 6);
  EXPECT_EQ(lockstep({"summary", "--json"}).json()[0]["runs"], 2);
  for (const char* id : {"1", "2"}) EXPECT_EQ(lockstep({"replay", id}).code, 0);
  EXPECT_EQ(lockstep({"compare", "2", "last", "--tolerance", "0"}).code, 0);
  EXPECT_EQ(lockstep({"merge", "runs.db", "--db", "new.db"}).code, 0);
  EXPECT_EQ(support::contents_of(scratch / "new.db"), support::contents_of(scratch / "runs.db"));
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
