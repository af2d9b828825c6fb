// One file serves a project whose model changes, and other programs read all of it rightly.
#include <fmt/format.h>

#include <csignal>
#include <support/cli.hpp>

namespace evolution {
namespace {

using support::Exit;
using support::Json;
using support::Process;
using support::Words;

struct Evolution : support::CliTest {
  void record_week(int week, Words more = {}) const {
    more.insert(more.begin(), {"evolving", "--seed", "1", "-p", fmt::format("week={}", week),
                               "--watch", week == 4 ? "samples:role=Cow" : "samples:role=cow"});
    run(more);
  }

  // With a limit on the size of each file that it writes, in units of 512 bytes.
  [[nodiscard]] Exit cramped(int blocks, Words words) const {
    words.insert(words.begin(),
                 {"-c", fmt::format(R"(trap '' XFSZ; ulimit -f {}; exec "$@")", blocks), "sh",
                  LOCKSTEP_PROGRAM});
    return call("sh", words);
  }
};

TEST_F(Evolution, AFieldKeepsItsExactValuesThroughChangesOfTypeAndCase) {
  for (const int week : {1, 2, 3, 4, 5}) record_week(week);
  const char* const values = "SELECT energy FROM samples_cow WHERE tick = 2";
  const std::string expected = R"([[9007199254740993],[3.0],["007"],[0.30000000000000004],[0.0]])";
  EXPECT_EQ(sql(values).dump(), expected);
  EXPECT_EQ(sql(R"(SELECT count("energy:integer"), count("energy:real"), count("energy:text")
                   FROM samples_cow)"),
            "[[3, 9, 3]]"_json);
  EXPECT_THAT(lockstep({"export", "samples", "4"}).out,
              testing::StartsWith("run,tick,agent,energy\n4,0,1,0.30000000000000004\n"));
  EXPECT_EQ(lockstep({"report", "1", "3"}).code, 0);

  // Into a file that met the types in another order.
  record_week(3, {"--db", "all.db"});
  ASSERT_EQ(lockstep({"merge", "runs.db", "--db", "all.db"}).code, 0);
  EXPECT_EQ(support::Sql(scratch / "all.db")(values + std::string(" AND run > 1")).dump(),
            expected);
  EXPECT_EQ(lockstep({"compare", "2", "all.db:3", "--tolerance", "0"}).code, 0);
}

TEST_F(Evolution, ASweepRecordsAChangedTypeAndRefusesATakenNameBeforeItRuns) {
  record_week(1);
  scratch.write("s.json", R"({"model": "evolving", "seed": 1, "sweep": {"week": [2, 3]},
                              "watchers": ["samples"]})");
  EXPECT_EQ(lab({"sweep", "s.json"}).code, 0);
  EXPECT_EQ(value("SELECT count(DISTINCT typeof(energy)) FROM samples_cow"), 3);
  std::ignore = sql("CREATE TABLE samples_mine (a)");
  const Exit exit = lab({"sweep", "s.json", "--watch", "samples:name=mine"});
  EXPECT_EQ(exit.code, 2);
  EXPECT_THAT(exit.err, HasSubstr("another table 'samples_mine'"));
  EXPECT_EQ(run({"evolving"})["run"], 4);
}

TEST_F(Evolution, TwoTablesOfOneRunCannotDifferInCaseAlone) {
  expect_refusal(lab({"run", "evolving", "--watch", "samples:name=a", "--watch", "samples:name=A"}),
                 "cannot tell the tables samples_a and samples_A apart");
}

TEST_F(Evolution, PandasAndRReadEveryTable) {
  scratch.write("ties.txt", "1 2\n");
  scratch.write("s.json", R"({"model": "office", "seed": 1, "replicates": 2})");
  ASSERT_EQ(lab({"sweep", "s.json"}).code, 0);
  ASSERT_EQ(lab({"run", "village", "-p", "edges=ties.txt", "--watch", "environment"}).code, 0);
  record_week(6, {"--watch", "population", "--watch", "messages"});
  EXPECT_EQ(sql("SELECT DISTINCT energy FROM samples_cow"), R"([["caf\\xe9"], ["caf\\xe8"]])"_json);
  std::string counts;
  std::string names;
  for (const Json& table : lockstep({"schema", "--json"}).json()) {
    const std::string name = table["name"];
    names += name + ' ';
    counts += value("SELECT count(*) FROM " + name).dump() + '\n';
  }
  EXPECT_THAT('\n' + counts, testing::Not(HasSubstr("\n0\n")));

  const Exit pandas = call("/usr/bin/python3", {"-c", R"(
import sqlite3, sys, pandas
db = sqlite3.connect("runs.db")
for name in sys.argv[1].split():
    print(len(pandas.read_sql("SELECT * FROM " + name, db))))",
                                                names});
  EXPECT_EQ(pandas.out, counts) << pandas.err;

  const Exit r = call("Rscript", {"-", names}, R"(
db <- DBI::dbConnect(RSQLite::SQLite(), "runs.db")
read <- function(name) DBI::dbGetQuery(db, paste("SELECT * FROM", name))
params <- suppressWarnings(read("params"))
stopifnot(params$value[params$name == "note"] == "baseline", params$value[params$name == "week"] == 6)
options(warn = 2)  # R warns when it changes a value's type.
typed <- read("typed_params")
stopifnot(typed$number[typed$name == "rate"] == 0.1 + 0.2, typed$text[typed$name == "note"] == "baseline")
metrics <- read("metrics")
stopifnot(metrics$value[metrics$name == "rate"] == 0.1 + 0.2)
for (name in strsplit(commandArgs(TRUE), " ")[[1]])
  writeLines(format(nrow(if (name == "params") params else read(name))))
)");
  EXPECT_EQ(r.out, counts) << r.err;
}

TEST_F(Evolution, AnyTextGivesWellFormedXml) {
  record_week(6, {"--watch", "population", "--watch", "messages"});
  ASSERT_EQ(lockstep({"export", "graph", "-o", "graph.xml"}).code, 0);
  const Exit parsed = call("/usr/bin/python3", {"-c", R"(
import xml.etree.ElementTree as tree
print("".join(tree.parse("graph.xml").getroot().itertext())))"});
  EXPECT_THAT(parsed.out, HasSubstr(R"(Ren\xe9 \uffff)")) << parsed.err;
}

TEST_F(Evolution, ARoleThatStayedEmptyIsExportedAsAHeader) {
  run({"evolving", "-p", "week=0", "--watch", "samples"});
  ASSERT_EQ(lockstep({"merge", "runs.db", "--db", "copy.db"}).code, 0);
  for (const char* name : {"1", "copy.db:1"})
    EXPECT_EQ(lockstep({"export", "samples", name}).out, "run,tick,agent\n");
}

TEST_F(Evolution, SixHundredTablesOfSamplesAreCompared) {
  Json experiment{{"model", "evolving"}, {"seed", 1}, {"params", {{"roles", 600}}}};
  for (int role = 0; role < 600; ++role)
    experiment["watchers"].push_back(fmt::format("samples:role={}", role));
  scratch.write("e.json", experiment.dump());
  for (const char* rate : {"rate=1", "rate=1.001"})
    ASSERT_EQ(lab({"run", "e.json", "-p", rate}).code, 0);
  EXPECT_EQ(lockstep({"compare", "1", "2", "--tolerance", "0.6"}).code, 0);
  // Only the last role's cow differs by more.
  EXPECT_EQ(lockstep({"compare", "1", "2", "--tolerance", "0.5985", "--json"})
                .json()["divergence"]["agent"],
            600);
}

TEST_F(Evolution, AnInterruptedExportLeavesNoPartFile) {
  run({"ants", "-p", "ants=10000"});
  Process exporting({LOCKSTEP_PROGRAM, "export", "samples", "-o", "out.csv"}, scratch.folder());
  while (!scratch.files().at(0).ends_with(".part")) std::this_thread::yield();
  exporting.signal(SIGTERM);
  EXPECT_EQ(exporting.wait().code, -SIGTERM);
  EXPECT_THAT(scratch.files(), testing::Each(testing::StartsWith("runs.db")));
}

TEST_F(Evolution, TheDatabaseInMemoryKeepsNothing) {
  scratch.write("s.json", R"({"model": "ants", "seed": 1, "replicates": 3})");
  const Json kept_nowhere = run({"ants", "--seed", "1", "--db", ":memory:"});
  EXPECT_EQ(lockstep({"sweep", "s.json", "--db", ":memory:", "--json"}).json()["finished"], 3);
  expect_refusal(lockstep({"runs", "--db", ":memory:"}), "there is no database");
  EXPECT_THAT(scratch.files(), ElementsAre("s.json"));
  EXPECT_EQ(kept_nowhere["fingerprint"], run({"ants", "--seed", "1"})["fingerprint"]);
}

TEST_F(Evolution, AFullTemporaryFolderIsNamed) {
  run({"ants", "-p", "ants=3000", "--db", "large.db"});
  scratch.write("s.json", R"({"model": "ants", "seed": 1, "params": {"ants": 3000}})");
  for (const Words& words :
       {Words{"sweep", "s.json"},
        {"query", "SELECT * FROM samples_positions ORDER BY x", "--db", "large.db"}}) {
    const Exit exit = cramped(4000, words);
    EXPECT_EQ(exit.code, 3) << words[0];
    EXPECT_THAT(exit.err, testing::AllOf(HasSubstr("temporary folder"), HasSubstr("TMPDIR")));
  }
}

TEST_F(Evolution, ACompactionThatFailsSaysThatTheRunsAreGone) {
  run({"ants", "--ticks", "1"});
  run({"ants", "-p", "ants=3000"});
  const Exit exit = cramped(4000, {"delete", "1", "--compact"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_THAT(exit.err, HasSubstr("the runs are deleted, but runs.db could not be compacted"));
  EXPECT_EQ(sql("SELECT run, count(*) FROM samples_positions GROUP BY run"), "[[2, 303000]]"_json);
}

}  // namespace
}  // namespace evolution
