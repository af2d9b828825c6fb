// `query`'s inputs and statistics, `schema`, `export`, and what `report` needs no browser for.
#include <boost/property_tree/xml_parser.hpp>
#include <support/cli.hpp>

namespace {

using support::Exit;
using support::Json;
using support::Words;

struct Analysis : support::CliTest {
  [[nodiscard]] Json rows(Words words, const std::string& input = "") const {
    words.emplace_back("--json");
    const Exit exit = call(LOCKSTEP_PROGRAM, words, input);
    EXPECT_EQ(exit.code, 0) << exit.err;
    return exit.json();
  }

  void expect_error(const Words& words, const std::string& message) const {
    const Exit exit = lockstep(words);
    EXPECT_EQ(exit.code, 2) << message;
    EXPECT_THAT(exit.err, HasSubstr(message));
  }
};

TEST_F(Analysis, SqlComesFromAFileOrStandardInputWithParametersAndOtherFiles) {
  run({"ants", "--seed", "1"});
  run({"ants", "--seed", "2", "--db", "old.db"});
  scratch.write(
      "q.sql",
      "\xef\xbb\xbf-- seeds\r\nSELECT a.seed + b.seed + :n AS s FROM runs a, old.runs b;\r\n");
  EXPECT_EQ(rows({"query", "-f", "q.sql", "--attach", "old.db", "-p", "n=10"}),
            R"([{"s": 13}])"_json);
  EXPECT_EQ(
      rows({"query", "-p", "1='007'", "-p", "b=x'; --", "-p", "c=0.5", "--attach", "o=old.db"},
           "SELECT ? AS a, @b AS b, $c AS c FROM o.runs"),
      R"([{"a": "007", "b": "x'; --", "c": 0.5}])"_json);
  expect_error({"query", "SELECT :run"}, "without a value: run");
  expect_error({"query", "SELECT 1", "-p", "run=1"}, "no parameter 'run'");
  expect_error({"query", "SELECT 1", "--attach", "gone.db"}, "no database gone.db");
  expect_error({"query", "SELECT 1", "--attach", "q.sql"}, "cannot attach q.sql");
  expect_error({"query", "DELETE FROM old.runs", "--attach", "old.db"}, "read-only");
  expect_error({"query", "SELECT \"sed\" FROM runs"}, "no such column: sed; did you mean 'seed'?");
  expect_error({"query", "SELECT p.agnet FROM samples_positions p"}, "did you mean 'agent'?");
  expect_error({"query", "SELECT * FROM samples_position"}, "did you mean 'samples_positions'?");
}

TEST_F(Analysis, TheAddedAggregatesGiveTextbookValues) {
  run({"ants", "--ticks", "0"});
  // Anscombe's first set, moved far from zero.
  const std::string data =
      "WITH d (x, y) AS (VALUES (10, 8.04), (8, 6.95), (13, 7.58), (9, 8.81), (11, 8.33), (14, "
      "9.96), "
      "(6, 7.24), (4, 4.26), (12, 10.84), (7, 4.82), (5, 5.68), (NULL, NULL)) ";
  const Json all = rows({"query", data + "SELECT variance(x + 1e9) v, sd(y) s, median(y) m, "
                                         "quantile(x, 0.25) q, correlation(x, y) r FROM d"})[0];
  EXPECT_NEAR(all["v"], 11, 1e-6);
  EXPECT_NEAR(all["s"], 2.031568, 1e-6);
  EXPECT_EQ(Json({all["m"], all["q"]}), "[7.58, 6.5]"_json);
  EXPECT_NEAR(all["r"], 0.816421, 1e-6);
  EXPECT_EQ(rows({"query", "SELECT sd(1) s, median(NULL) m, correlation(1, 2) r"}),
            R"([{"s": null, "m": null, "r": null}])"_json);
  expect_error({"query", "SELECT quantile(1, 50)"}, "from 0 to 1");
  expect_error({"query", "SELECT median(model) FROM runs"}, "needs numbers");
}

TEST_F(Analysis, TheSchemaExplainsEveryBuiltInColumn) {
  run({"ants"});
  for (const Json& table : rows({"schema"})) {
    EXPECT_NE(table["meaning"], "") << table["name"];
    for (const Json& column : table["columns"]) {
      EXPECT_EQ(column["meaning"].get<std::string>().empty(),
                column["name"] == "x" || column["name"] == "y")
          << table["name"] << column;
    }
  }
  EXPECT_THAT(lockstep({"schema", "samples_positions"}).out, testing::ContainsRegex("\n  x +real"));
  expect_error({"schema", "metric"}, "did you mean 'metrics'");
}

TEST_F(Analysis, ASweepIsExportedExactlyWithItsParameters) {
  scratch.write(
      "s.json",
      R"({"model": "ants", "seed": 1, "ticks": 3, "label": "=all", "sweep": {"ants": [2, 3]}, "replicates": 2})");
  ASSERT_EQ(lockstep({"sweep", "s.json"}).code, 0);
  ASSERT_EQ(lockstep({"export", "samples", "=all", "--params", "-o", "out.jsonl"}).code, 0);
  std::istringstream lines(support::read_file(scratch / "out.jsonl"));
  Json exported;
  for (std::string line; std::getline(lines, line);) {
    const Json row = Json::parse(line);
    exported.push_back({row["run"], row["tick"], row["x"], row["seed"], row["ants"]});
  }
  EXPECT_EQ(exported, sql("SELECT s.run, tick, x, seed, value FROM samples_positions s JOIN runs "
                          "ON id = s.run JOIN params p ON p.run = id ORDER BY 1, 2, agent"));

  std::istringstream csv(lockstep({"export", "final_metrics", "ants=3", "1"}).out);
  std::string line;
  std::getline(csv, line);
  EXPECT_EQ(line, "run,name,tick,value");
  for (const Json& row : sql("SELECT value FROM final_metrics WHERE run != 2")) {
    std::getline(csv, line);
    EXPECT_EQ(std::stod(line.substr(line.rfind(',') + 1)), row[0]);
  }
  EXPECT_THAT(lockstep({"export", "sweep_summary"}).err, HasSubstr("unknown table"));
}

TEST_F(Analysis, ATrajectoryHasTheAgentsRowsAmongBirthsAndDeaths) {
  run({"wolf_sheep", "--seed", "1", "--watch", "samples:role=sheep", "--watch",
       "samples:role=wolf"});
  for (const Json& row : sql("SELECT DISTINCT agent FROM samples_sheep WHERE agent % 97 = 1 UNION "
                             "SELECT 61 UNION SELECT 1e6")) {
    const std::string agent = row[0].dump();
    EXPECT_EQ(rows({"export", "samples_sheep", "--agent", agent}),
              rows({"query", "SELECT * FROM samples_sheep WHERE agent = " + agent}));
  }
  expect_error({"export", "samples"}, "samples_sheep or samples_wolf");
}

TEST_F(Analysis, AFileIsReplacedOnlyByAWholeOneAndADatabaseNever) {
  run({"ants", "-p", "ants=1000"});
  scratch.write("out.csv", "precious");
  const Exit full =
      call("sh", {"-c", R"(trap "" XFSZ; ulimit -f 200; exec "$0" export samples -o out.csv)",
                  LOCKSTEP_PROGRAM});
  EXPECT_EQ(full.code, 3) << full.err;
  EXPECT_EQ(support::read_file(scratch / "out.csv"), "precious");
  EXPECT_THAT(scratch.files(), testing::UnorderedElementsAre("out.csv", "runs.db"));
  expect_error({"export", "metrics", "-o", "runs.db"}, "is a database");
  expect_error({"report", "1", "-o", "runs.db"}, "is a database");
  expect_error({"report", "1", "-o", "no/such.html"}, "cannot write no/such.html");
  EXPECT_EQ(value("SELECT count(*) FROM runs"), 1);
}

TEST_F(Analysis, UsersNamesStayTextInEveryExport) {
  scratch.write(
      "e.json",
      R"({"model": "tasks", "params": {"requests": [{"at": 0, "to": "<a&\"b>", "skill": "=job"}], "agents": [
      {"name": "<a&\"b>", "skills": {"=job": {"stages": [[{"to": "saw", "skill": "cut"}, {"to": "saw", "skill": "cut"}]]}}},
      {"name": "saw", "skills": {"cut": {"duration": 3}}}]}})");
  run({"e.json"});
  EXPECT_THAT(lockstep({"export", "messages"}).out, HasSubstr(",'=job,"));
  EXPECT_THAT(lockstep({"export", "messages", "--raw"}).out, HasSubstr(",=job,"));

  std::istringstream text(lockstep({"export", "graph"}).out);
  boost::property_tree::ptree xml;
  read_xml(text, xml);
  std::vector<std::string> parts;
  for (const auto& [tag, element] : xml.get_child("graphml.graph")) {
    std::string& part = parts.emplace_back(element.get("<xmlattr>.source", "") +
                                           element.get("<xmlattr>.target", ""));
    for (const auto& [inner, data] : element) (part += ' ') += data.data();
  }
  EXPECT_THAT(parts, testing::IsSupersetOf({HasSubstr(" <a&\"b>"), HasSubstr("12  cut 2 0 0"),
                                            HasSubstr("01  =job 1")}));

  Json tasks;
  std::size_t flows = 0;
  const Json trace = lockstep({"export", "trace"}).json();
  for (const Json& event : trace["traceEvents"]) {
    if (event.value("cat", "") == "task")
      tasks.push_back({event["name"], event["ts"], event["dur"]});
    flows += event.value("flow_in", false) ? 1 : 0;
  }
  EXPECT_EQ(tasks, sql("SELECT skill, started * 1000, (finished - started) * 1000 FROM tasks"));
  EXPECT_EQ(flows, 6);
}

TEST_F(Analysis, ProceduresAreSpansOfTheTrace) {
  run({"bank", "-p", "customers=5", "--watch", "procedures"});
  std::map<std::string, int> phases;
  const Json trace = lockstep({"export", "trace"}).json();
  for (const Json& event : trace["traceEvents"]) ++phases[event["ph"]];
  EXPECT_EQ(phases["b"], value("SELECT count(*) FROM procedures"));
  EXPECT_EQ(phases["e"], phases["b"]);
}

TEST_F(Analysis, RunsWithNothingToSampleOrThatFailedCanBeExportedAndReported) {
  run({"wolf_sheep", "-p", "wolves=0", "--watch", "samples:role=wolf", "--watch",
       "stats:role=wolf"});
  ASSERT_EQ(lab({"run", "zoo", "-p", "fault=set_up"}).code, 3);
  EXPECT_EQ(lockstep({"export", "samples_wolf", "1"}).out, "run,tick,agent\n");
  for (const char* what : {"metrics", "graph", "trace"})
    EXPECT_EQ(lockstep({"export", what, "2"}).code, 0);
  EXPECT_THAT(lockstep({"export", "graph", "1"}).err, HasSubstr("this run has none"));
  EXPECT_EQ(rows({"report", "1", "2"})["file"], "report.html");
  EXPECT_THAT(support::read_file(scratch / "report.html"), HasSubstr("no zoo today"));
}

}  // namespace
