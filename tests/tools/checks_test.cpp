// `replay`, `verify` and `audit`.
#include <boost/property_tree/xml_parser.hpp>
#include <deque>
#include <lockstep/kernel.hpp>
#include <models.hpp>
#include <support/cli.hpp>

namespace {

using support::Exit;
using support::Json;
using support::Words;

struct Checks : support::CliTest {
  // As if the model's code had been changed in this way.
  [[nodiscard]] Exit edited(const std::string& edit, Words words) const {
    words.insert(words.begin(), {"LAB_EDIT=" + edit, LAB_PROGRAM});
    return call("env", words);
  }
};

using Replay = Checks;
using Verify = Checks;
using Audit = Checks;

TEST_F(Replay, AWindowGetsTheRowsThatTheRunWouldHaveRecorded) {
  run({"gossip", "--seed", "1", "--no-watch", "--label", "first", "--db", "old.db"});
  run({"gossip", "--seed", "1", "--watch", "samples"});
  scratch.write("w.json", R"([{"type": "samples"}])");
  const Json result = lockstep({"replay", "old.db:first", "--watchers", "w.json", "--from", "5",
                                "--to", "9", "--json"})
                          .json();
  EXPECT_EQ(Json({result["run"], result["reproduced"], result["digests_checked"]}),
            "[2, true, 10]"_json);
  EXPECT_EQ(
      sql("SELECT tick, agent, informed FROM samples_peer WHERE run = 2"),
      sql("SELECT tick, agent, informed FROM samples_peer WHERE run = 1 AND tick BETWEEN 5 AND 9"));
  EXPECT_EQ(value("SELECT replay_of FROM runs WHERE id = 2"),
            support::Sql(scratch / "old.db").value("SELECT uuid FROM runs"));
  EXPECT_THAT(lockstep({"replay", "1", "--from", "31"}).err, HasSubstr("--from"));
}

TEST_F(Replay, ChangedCodeStopsItAtTheTick) {
  ASSERT_EQ(lab({"run", "faulty", "--seed", "1", "--watch", "samples:role=walker"}).code, 0);
  const Exit blip = edited("blip", {"replay", "1"});
  EXPECT_EQ(blip.code, 1);
  EXPECT_THAT(blip.err,
              HasSubstr("does not reproduce runs.db:1 at tick 5: it differs in Walker.lit"));
  EXPECT_EQ(
      sql("SELECT status, ticks, max(tick) FROM runs JOIN samples_walker ON run = id WHERE id = 2"),
      R"([["failed", 4, 4]])"_json);
  const Exit halt = edited("halt", {"replay", "1", "--json"});
  EXPECT_EQ(halt.code, 1);
  EXPECT_EQ(halt.json()["divergence"]["tick"], 6);
  ASSERT_EQ(edited("halt", {"run", "faulty", "--seed", "1"}).code, 0);
  EXPECT_THAT(lab({"replay", "last"}).err, HasSubstr("the model goes on"));
}

TEST_F(Replay, TypedInputFilesAndFailuresComeBack) {
  ASSERT_EQ(call(LOCKSTEP_PROGRAM, {"run", "factorial", "--interactive"},
                 "run\nsend calculator factorial 7\nrun\n")
                .code,
            0);
  scratch.write("ties.txt", "1 2\n2 3\n");
  ASSERT_EQ(lab({"run", "village", "-p", "edges=ties.txt"}).code, 0);
  std::filesystem::remove(scratch / "ties.txt");
  ASSERT_EQ(lab({"run", "faulty", "-p", "flaw=throws"}).code, 3);
  EXPECT_EQ(lockstep({"replay", "1"}).code, 0);
  EXPECT_EQ(lab({"replay", "2"}).code, 0);
  EXPECT_EQ(lab({"replay", "3"}).code, 3);
  for (const int run : {1, 2, 3})
    EXPECT_EQ(lockstep({"compare", std::to_string(run), std::to_string(run + 3)}).code, 0) << run;
  EXPECT_EQ(value("SELECT value FROM final_metrics WHERE run = 4"), 5040);
  run({"ants", "--clock", "realtime", "--ticks", "1"});
  EXPECT_THAT(lockstep({"replay", "last"}).err, HasSubstr("real-time clock"));
}

TEST_F(Verify, ItNamesTheStretchTheFieldAndTheMetricsAndLeavesNoDatabase) {
  scratch.write("e.json",
                R"({"model": "faulty", "seed": 1, "ticks": 100, "fingerprint_every": 0})");
  ASSERT_EQ(lab({"verify", ".", "--update"}).code, 0);
  EXPECT_EQ(lab({"verify", "e.json", "e.expected.json"}).code, 0);
  const Exit shift = edited("shift", {"verify", "."});
  EXPECT_EQ(shift.code, 1);
  EXPECT_THAT(shift.out, HasSubstr("first differs in ticks 1 to 5, in Walker.x, event:metrics"));
  EXPECT_THAT(shift.out, testing::ContainsRegex("lead moved from.*walker.x.mean moved from"));
  const Exit blip = edited("blip", {"verify", "."});
  EXPECT_EQ(blip.code, 1);
  EXPECT_THAT(blip.out, HasSubstr("in Walker.lit\n  the difference heals"));
  EXPECT_THAT(edited("halt", {"verify", "."}).out, HasSubstr("it ran for 5 ticks, not 100"));
  EXPECT_THAT(scratch.files(), testing::UnorderedElementsAre("e.json", "e.expected.json"));
  EXPECT_EQ(edited("shift", {"verify", ".", "--keep-failures", "runs.db"}).code, 1);
  EXPECT_EQ(sql("SELECT label, ticks FROM runs"), R"([["e.json", 100]])"_json);
}

TEST_F(Verify, AModelThatNoLongerHaltsIsStopped) {
  scratch.write("e.json", R"({"model": "faulty", "seed": 1, "ticks": 1e12})");
  ASSERT_EQ(edited("halt", {"verify", ".", "--update"}).code, 0);
  const Exit exit = lab({"verify", "."});
  EXPECT_EQ(exit.code, 1);
  EXPECT_THAT(exit.out, testing::ContainsRegex("stopped at tick [0-9]+, and should end at 5"));
}

TEST_F(Verify, WhatCannotBeCheckedFailsWithoutStoppingTheRest) {
  expect_refusal(lab({"verify", "."}), "there is no experiment");
  scratch.write("good.json", R"({"model": "faulty", "seed": 1})");
  ASSERT_EQ(lab({"verify", ".", "--update"}).code, 0);
  scratch.write("a <new> & \"odd\".json", R"({"model": "faulty", "seed": 1})");
  scratch.write("b.json", R"({"model": "faulty"})");
  scratch.write("c.json", R"({"model": "faulty", "seed": 1, "params": {"flaw": "killed"}})");
  scratch.write("d.json", R"({"model": "faulty", "seed": 1, "params": {"flaw": "throws"}})");
  scratch.write("e.json", R"({"model": "faulty", "seed": 1})");
  for (const char* name : {"c", "d"})
    std::filesystem::copy(scratch / "good.expected.json", scratch / name + ".expected.json");
  scratch.write("e.expected.json", "{}");
  const Exit exit = lab({"verify", ".", "--junit", "results.xml", "--jobs", "3", "--json"});
  EXPECT_EQ(exit.code, 1);
  EXPECT_EQ(exit.json()["passed"], 1);

  boost::property_tree::ptree xml;
  read_xml(scratch / "results.xml", xml);
  std::vector<std::string> cases;
  for (const auto& [tag, node] : xml.get_child("testsuites.testsuite")) {
    if (tag == "testcase")
      cases.push_back(node.get("<xmlattr>.name", "") + ": " + node.get("failure", ""));
  }
  EXPECT_THAT(cases, ElementsAre(HasSubstr("a <new> & \"odd\".json: there is no"),
                                 HasSubstr("no seed"), HasSubstr("signal 9"), HasSubstr("tripped"),
                                 HasSubstr("e.expected.json"), "good.json: "));
}

TEST_F(Verify, EveryBundledModelHasAnExpectation) {
  for (const lockstep::Model& model : lockstep::models::all()) {
    EXPECT_TRUE(std::filesystem::exists(SOURCE_FOLDER "/tools/models/experiments/" + model.name +
                                        ".expected.json"))
        << model.name;
  }
}

struct Planted {
  std::string flaw;
  std::string factor;
  int tick;
};

std::ostream& operator<<(std::ostream& out, const Planted& planted) { return out << planted.flaw; }

struct AuditOf : Checks, testing::WithParamInterface<Planted> {};

TEST_P(AuditOf, NamesTheFactorAndTheTick) {
  const auto& [flaw, factor, tick] = GetParam();
#ifdef __SANITIZE_ADDRESS__
  if (flaw == "pointer_set") GTEST_SKIP() << "the sanitizer's heap does not reuse free blocks";
#endif
  const Exit exit = lab({"audit", "faulty", "-p", "flaw=" + flaw, "--json"});
  if (flaw == "sine" && exit.json()["factors"].back()["result"] == "not tested")
    GTEST_SKIP() << "no FMA";
  EXPECT_EQ(exit.code, 1) << exit.err;
  EXPECT_EQ(exit.json()["factor"], factor) << exit.out;
  EXPECT_THAT(exit.json()["tick"], testing::AnyOf(tick, flaw == "thread_state" ? 2 : tick));
}

INSTANTIATE_TEST_SUITE_P(
    Planted, AuditOf,
    testing::Values(Planted{"counter", "earlier run", 5}, Planted{"pointer_set", "heap", 5},
                    Planted{"wall_clock", "nothing", 5}, Planted{"getter", "watchers", 1},
                    Planted{"sine", "fma", 5}, Planted{"thread_state", "threads", 1}));

TEST_F(Audit, EveryBundledModelPasses) {
  std::deque<support::Process> audits;
  for (const lockstep::Model& model : lockstep::models::all()) {
    audits.emplace_back(Words{LOCKSTEP_PROGRAM, "audit",
                              SOURCE_FOLDER "/tools/models/experiments/" + model.name + ".json",
                              "--ticks", model.name == "bank" ? "2e7" : "15"},
                        scratch.folder());
  }
  for (support::Process& audit : audits) {
    const Exit exit = audit.wait();
    EXPECT_EQ(exit.code, 0) << exit.out << exit.err;
  }
  EXPECT_THAT(scratch.files(), IsEmpty());
}

TEST_F(Audit, ARunThatFailsOrIsRefusedIsNoPass) {
  EXPECT_EQ(lab({"audit", "faulty", "-p", "flaw=throws"}).code, 3);
  EXPECT_EQ(lab({"audit", "faulty", "-p", "flaw=killed"}).code, 3);
  expect_refusal(lockstep({"audit", "schelling", "-p", "agents=2000"}), "no empty cell");
}

}  // namespace
