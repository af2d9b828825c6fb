// Points, ranges and nested parameters; timeouts and failures; `verify` of a sweep.
#include <csignal>
#include <support/weeks.hpp>

namespace {

using support::Exit;
using support::Json;
using support::Words;

struct Designs : support::WeeksTest {
  [[nodiscard]] Json values(const std::string& name, const std::string& range,
                            const std::string& more = "") const {
    plan(R"("sweep": {")" + name + "\": " + range + "}" + more);
    return each(each(sweep(1, {"--dry-run"})["arms"], "params"), name);
  }
};

TEST_F(Designs, RangesGoByCountByRatioAndDownwards) {
  EXPECT_EQ(values("nudge", R"({"from": 0.001, "to": 1, "count": 4, "log": true})"),
            "[0.001, 0.01, 0.1, 1]"_json);
  EXPECT_EQ(values("nudge", R"({"from": 0.3, "to": -0.1, "count": 5})"),
            "[0.3, 0.2, 0.1, 0, -0.1]"_json);
  EXPECT_EQ(values("nudge", R"({"from": 0.3, "to": 0, "step": 0.1})"), "[0.3, 0.2, 0.1, 0]"_json);
  EXPECT_EQ(values("cells", R"({"from": 9, "to": 2, "step": -3})"), "[9, 6, 3]"_json);
  EXPECT_EQ(values("cells", R"({"from": 1, "to": 100, "count": 5, "log": true})"),
            "[1, 3, 10, 32, 100]"_json);
  std::set<int> decades;
  for (const double value :
       values("nudge", R"({"from": 1, "to": 1e-6, "log": true})", R"(, "latin_hypercube": 6)"))
    decades.insert(static_cast<int>(std::floor(std::log10(value))));
  EXPECT_THAT(decades, ElementsAre(-6, -5, -4, -3, -2, -1));

  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("sweep": {"nudge": {"from": 0, "to": 1, "count": 3, "log": true}})", "above 0"},
           {R"("sweep": {"nudge": {"from": 1, "to": 2, "step": 1, "log": true}})", "needs a count"},
           {R"("sweep": {"nudge": {"from": 1, "to": 2, "step": 1, "count": 2}})", "not both"},
           {R"("sweep": {"nudge": {"from": 1, "to": 2, "step": -1}})", "sweep.nudge.step"},
           {R"("sweep": {"cells": {"from": 1, "to": 3, "count": 5}})", "round to"},
           {R"("sweep": {"net.degre": [1]})", "did you mean 'degree'"},
           {R"("sweep": {"cells": [1]}, "points": [{"cells": 2}])", "too"},
           {R"("points": [{"cels": 2}])", "did you mean 'cells'"},
           {R"("points": [])", "no values"},
           {R"("points": "absent.csv")", "absent.csv"}}) {
    plan(keys);
    expect_refusal(week(1, {"sweep", "s.json"}), message);
  }
}

TEST_F(Designs, AMemberOfAParameterIsNamedWhereverAParameterIs) {
  plan(R"("sweep": {"net.degree": {"from": 3, "to": 4}})");
  sweep(1);
  week(1, {"run", "dish", "-p", "net.rewiring=1"}, 0);
  EXPECT_EQ(sql("SELECT value ->> 'degree', value ->> 'rewiring' FROM params WHERE name = 'net'"),
            "[[3, 0.25], [4, 0.25], [2, 1]]"_json);
  EXPECT_EQ(each(summary(), "net.degree"), "[3, 4]"_json);
  EXPECT_EQ(each(summary({"net.degree=4"}), "constant"), "[4]"_json);
  EXPECT_EQ(week(1, {"export", "final_metrics", "net.rewiring=1", "--params"}, 0)[0]["net.degree"],
            2);
}

TEST_F(Designs, PointsAreNamedAndCrossedAndComeFromAFileToo) {
  const std::string rest = R"(, "label": "study", "sweep": {"share": [0, 1]}, "replicates": 5)";
  plan(
      R"("points": [{"label": "few", "cells": 2, "net.rewiring": 0.5}, {"label": "many", "cells": 9, "net.rewiring": 1e-3}])" +
      rest);
  EXPECT_EQ(sweep(1)["ran"], 20);
  EXPECT_EQ(each(summary({"study"}), "label"), R"(["few", "few", "many", "many"])"_json);
  EXPECT_EQ(week(1, {"compare", "--groups", "few,share=0", "study,many,share=0"}, 0)["paired"],
            true);

  plan(R"("points": "design.csv")" + rest);
  scratch.write("design.csv",
                "\"\";\"label\";\"cells\";\"net.rewiring\"\r\n\"1\";\"few\";2,0;0,5\r\n\"2\";"
                "\"many\";9;1e-03\r\n\"3\";\"few\";2;0,5\r\n\"4\";\"new\";1;0\r\n");
  const Exit grown = week(1, {"sweep", "s.json", "--json"});
  EXPECT_EQ(grown.json()["ran"], 10);
  EXPECT_THAT(grown.err, HasSubstr("1 points repeat"));
  for (const auto& [table, message] :
       {std::pair{"cells\n2\nmany\n", "line 3, column 'cells'"},
        {"cells,nudge\n2,NA\n", "line 2, column 'nudge': it has no value"}}) {
    scratch.write("design.csv", table);
    EXPECT_THAT(week(1, {"sweep", "s.json"}).err, HasSubstr(message));
  }
}

TEST_F(Designs, AHungRunIsNamedAndStoredAsFailed) {
  scratch.write(
      "s.json",
      R"({"model": "dish", "seed": 3, "points": [{"trouble": "hang_in_set_up"}, {"trouble": "hang"}, {}]})");
  const Json result = sweep(1, {"--timeout", "0.7"}, 3);
  EXPECT_EQ(result["finished"], 1);
  EXPECT_EQ(sql("SELECT status, error FROM runs WHERE id < 3"),
            R"json([["failed", "model dish, set-up: it timed out after 0.7 s (--timeout)"],
                ["failed", "model dish, tick 5: it timed out after 0.7 s (--timeout)"]])json"_json);
  const Exit verified =
      week(1, {"verify", "s.json", "--update", "--timeout", "0.7", "--junit", "out.xml"});
  EXPECT_EQ(verified.code, 1);
  EXPECT_THAT(support::read_file(scratch / "out.xml"),
              HasSubstr("tick 5: it timed out after 0.7 s (--timeout); seed 3"));
}

TEST_F(Designs, AKilledSweepLeavesNothingInTheTemporaryFolder) {
  const support::Scratch temporary;
  plan(R"("params": {"trouble": "slow"}, "replicates": 50)");
  support::Process sweep(
      {"env", "TMPDIR=" + temporary.folder().string(), WEEK1_PROGRAM, "sweep", "s.json"},
      scratch.folder());
  wait_until("status = 'finished'");
  sweep.signal(SIGKILL);
  sweep.wait();
  EXPECT_THAT(temporary.files(), IsEmpty());
  EXPECT_GT(summary()[0]["missing"], 0);
}

TEST_F(Designs, TheFirstFailureInThePlansOrderStopsASweepAndItsCommandRepeatsIt) {
  plan(R"("sweep": {"trouble": ["none", "sometimes", "abort"]}, "replicates": 40)");
  Json failure;
  for (const std::string jobs : {"1", "2", "5"}) {
    const Json result =
        sweep(1, {"--stop-on-failure", "--jobs", jobs, "--db", jobs + ".db", "-p", "cells=8"}, 3);
    ASSERT_EQ(result["failures"].size(), 1);
    if (failure.is_null()) failure = result["failures"][0];
    EXPECT_EQ(result["failures"][0], failure);
    EXPECT_EQ(support::Sql(scratch / (jobs + ".db")).value("SELECT count(*) FROM runs"),
              failure["run"]);
  }
  EXPECT_GT(failure["run"], 40);
  EXPECT_EQ(sweep(1, {"--stop-on-failure", "--db", "1.db", "-p", "cells=8"}, 3)["ran"], 0);
  const Exit again = call("sh", {"-c", failure["command"].get<std::string>() + " --json"});
  EXPECT_EQ(again.json()["error"], failure["error"]);
  EXPECT_EQ(again.json()["fingerprint"],
            support::Sql(scratch / "1.db").value("SELECT fingerprint FROM runs ORDER BY id DESC"));
}

TEST_F(Designs, VerifyChecksEveryRunOfASweep) {
  plan(R"("sweep": {"change": ["none", "blip", "crash"]}, "replicates": 12)");
  week(1, {"verify", "s.json"}, 1);
  week(1, {"verify", "s.json", "--update"}, 0);
  week(1, {"verify", "s.json"}, 0);
  const Json faults = week(2, {"verify", "s.json"}, 1)["cases"][0]["faults"];
  EXPECT_THAT(faults[0].get<std::string>(), testing::MatchesRegex("1[3-9] of 36 runs fail"));
  EXPECT_THAT(faults[1].get<std::string>(), HasSubstr("its digests differ; seed 1"));
  for (const std::string replicates : {"11", "13"}) {
    plan(R"("sweep": {"change": ["none", "blip", "crash"]}, "replicates": )" + replicates);
    week(1, {"verify", "s.json"}, 1);
  }
}

TEST_F(Designs, AnExpectationPinsAFailureOnlyOnRequest) {
  for (const std::string more : {"", R"(, "replicates": 9)"}) {
    const auto write = [&](const std::string& trouble) {
      scratch.write(
          "s.json",
          fmt::format(R"({{"model": "dish", "seed": 3, "params": {{"trouble": "{}"}}{}}})", trouble,
                      more));
    };
    write("sometimes");
    EXPECT_THAT(week(1, {"verify", "s.json", "--update"}, 1).dump(), HasSubstr("--pin-failures"));
    week(1, {"verify", "s.json", "--update", "--pin-failures"}, 0);
    week(1, {"verify", "s.json"}, 0);
    week(1, {"verify", "s.json", "--update"}, 0);
    write("none");
    EXPECT_THAT(week(1, {"verify", "s.json"}, 1).dump(),
                HasSubstr("it finishes, and should fail with: tick 5"));
    std::filesystem::remove(scratch / "s.expected.json");
  }
}

}  // namespace
