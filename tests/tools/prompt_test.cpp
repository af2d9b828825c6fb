#include <support/cli.hpp>

namespace {

using support::Json;
using testing::ContainsRegex;

struct Prompt : support::CliTest {
  [[nodiscard]] support::Exit converse(const std::string& experiment, const std::string& lines,
                                       support::Words more = {}) const {
    more.insert(more.begin(), {"run", experiment, "--seed", "1", "--interactive"});
    return call(LOCKSTEP_PROGRAM, more, lines);
  }

  void expect_the_stored_experiment_to_reproduce_the_run() const {
    scratch.write("again.json", value("SELECT experiment FROM runs"));
    EXPECT_NE(lockstep({"run", "again.json"}).code, 2);
    const support::Exit comparison = lockstep({"compare", "1", "2"});
    EXPECT_EQ(comparison.code, 0) << comparison.out;
    EXPECT_EQ(sql("SELECT id, sent, delivered, payload FROM messages WHERE run = 1"),
              sql("SELECT id, sent, delivered, payload FROM messages WHERE run = 2"));
  }
};

TEST_F(Prompt, StepsAndInspectsAnyModel) {
  const support::Exit exit = converse("ants", "inspect 3\nstep\nstep 4\nagents 99\nquit\nstep\n");
  EXPECT_EQ(exit.code, 0);
  EXPECT_THAT(exit.out, HasSubstr("Ant 3\n  x      0\n  y      0\n  plays  ant in mysimu\nPaused "
                                  "at tick 1.\nPaused at tick 5.\n"));
  EXPECT_THAT(exit.out, ContainsRegex("100 +Ant"));
  EXPECT_EQ(sql("SELECT status, ticks FROM runs"), R"([["finished", 5]])"_json);
  expect_the_stored_experiment_to_reproduce_the_run();
}

TEST_F(Prompt, ShowsStatesAndTrays) {
  const std::string out =
      converse(scenario("workshop"), "run 3\nagents\ninspect planner\nrun 6\ninspect planner\n")
          .out;
  EXPECT_THAT(out, ContainsRegex("1 +planner +Worker +waiting-for-answer .build. +1 +0 +0\n2 "
                                 "+saw-1 +Worker +busy .cut. +0 +0 +1\n"));
  EXPECT_THAT(out, ContainsRegex("input +2 +request +build +outside +planner +2"));
  EXPECT_THAT(out, ContainsRegex("output +7 +request +glue +planner +saw-1 +6"));
}

TEST_F(Prompt, ARequestAfterAHaltGoesOnAndIsStoredWithTheRun) {
  const support::Exit exit = converse("factorial",
                                      "run\nsend calculator factorial 4\nsend multiplier-1 "
                                      "multiply {\"a\": 6, \"b\": 7}\nrun\nsend 1 factorial 3\n");
  EXPECT_THAT(exit.out,
              HasSubstr("Halted at tick 10; pending tasks: 0.\nThe request arrives in cycle 10."));
  EXPECT_THAT(exit.err, HasSubstr("not sent"));
  EXPECT_EQ(sql("SELECT payload FROM messages WHERE receiver = 0"),
            R"([["120"], ["42"], ["24"]])"_json);
  expect_the_stored_experiment_to_reproduce_the_run();
}

TEST_F(Prompt, ARequestInsideAnEmptyStretchIsReproduced) {
  EXPECT_EQ(converse(scenario("queue"), "run 7\nsend mul multiply\nstep 3\n").code, 0);
  EXPECT_EQ(sql("SELECT requested, started, finished FROM tasks ORDER BY requested DESC LIMIT 2"),
            "[[9, 9, null], [7, 7, 9]]"_json);
  expect_the_stored_experiment_to_reproduce_the_run();
}

TEST_F(Prompt, ARequestThatFailsTheRunIsStoredToo) {
  EXPECT_EQ(
      converse("factorial", "run\nsend 1 factorial 99\nrun\n", {"--fingerprint-every", "0"}).code,
      3);
  expect_the_stored_experiment_to_reproduce_the_run();
}

TEST_F(Prompt, MistakesAreExplainedAndChangeNothing) {
  const support::Exit exit =
      converse("factorial",
               "setp\r\nstep -1\nstep 1 2\ninspect\ninspect calculater\nsend 1 multiply\n"
               "send 1 factorail\nsend 1 factorial x\nsend 2 multiply {\"c\": 1}\nrun\r\n",
               {"--json"});
  for (const char* message :
       {"did you mean 'step'?", "N: must be at least 0", "unexpected '2'", "AGENT is missing",
        "did you mean 'calculator'?", "lacks the skill 'multiply'", "did you mean 'factorial'?",
        "parse error", "unknown field 'c'"}) {
    EXPECT_THAT(exit.err, HasSubstr(message));
  }
  EXPECT_EQ(exit.json()["fingerprint"], run({"factorial", "--seed", "1"})["fingerprint"]);
}

TEST_F(Prompt, NothingPromptsWithoutTheOption) {
  EXPECT_THAT(call(LOCKSTEP_PROGRAM, {"run", "ants"}, "quit\n").out,
              testing::StartsWith("run 1 finished"));
  EXPECT_EQ(value("SELECT ticks FROM runs"), 100);
}

TEST_F(Prompt, ShowsWhereAnAgentIs) {
  const std::string out = converse("schelling", "inspect 1\nquit\n", {"--watch", "samples"}).out;
  const Json cell = sql("SELECT x, y FROM samples_resident WHERE agent = 1").at(0);
  EXPECT_THAT(out, ContainsRegex("x +" + cell[0].dump() + "\n +y +" + cell[1].dump() + "\n"));
}

}  // namespace
