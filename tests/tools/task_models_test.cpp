#include <support/cli.hpp>

namespace {

using support::Json;

struct TaskModels : support::CliTest {
  [[nodiscard]] Json trace() const {
    return support::Sql(scratch / "runs.db").column(R"(
        SELECT delivered || ' ' || coalesce(s.name, 'outside') || iif(kind = 'request', ' asks ', ' answers ')
               || coalesce(r.name, 'outside') || ': ' || subject
        FROM messages LEFT JOIN agents AS s ON s.agent = sender LEFT JOIN agents AS r ON r.agent = receiver
        ORDER BY delivered, sender, id)");
  }
};

TEST_F(TaskModels, ABusyAgentKeepsRequestsQueued) {
  EXPECT_EQ(run({scenario("queue")})["ticks"], 12);
  EXPECT_EQ(trace(), R"([
      "1 outside asks mul: multiply", "1 outside asks mul: multiply", "3 mul answers outside: multiply",
      "5 mul answers outside: multiply", "9 outside asks mul: multiply", "11 mul answers outside: multiply"])"_json);
  EXPECT_EQ(
      sql("SELECT task, parent, agent, skill, requested, started, finished FROM tasks"),
      R"([[1, null, 1, "multiply", 1, 1, 3], [2, null, 1, "multiply", 1, 3, 5], [3, null, 1, "multiply", 9, 9, 11]])"_json);
  EXPECT_EQ(
      sql("SELECT tick, state FROM task_states"),
      R"([[1, "busy"], [3, "idle"], [3, "busy"], [5, "idle"], [9, "busy"], [11, "idle"]])"_json);
}

TEST_F(TaskModels, StagesGoOutOneAfterAnother) {
  EXPECT_EQ(run({scenario("workshop")})["ticks"], 19);
  EXPECT_EQ(trace(), R"([
      "0 outside asks planner: build", "1 planner asks saw-1: cut", "1 planner asks saw-2: cut",
      "2 outside asks planner: build", "4 saw-1 answers planner: cut", "4 saw-2 answers planner: cut",
      "6 planner asks saw-1: glue", "8 saw-1 answers planner: glue", "9 planner answers outside: build",
      "10 planner asks saw-1: cut", "10 planner asks saw-2: cut", "13 saw-1 answers planner: cut",
      "13 saw-2 answers planner: cut", "15 planner asks saw-1: glue", "17 saw-1 answers planner: glue",
      "18 planner answers outside: build"])"_json);
  EXPECT_EQ(sql("SELECT parent, count(*) FROM tasks GROUP BY parent"),
            "[[null, 2], [1, 3], [2, 3]]"_json);
  EXPECT_EQ(
      value("SELECT count(*) FROM tasks JOIN messages ON reply_to = task AND delivered = finished"),
      8);
  EXPECT_EQ(sql("SELECT tick, value FROM metrics WHERE name = 'tasks.pending' AND tick IN (0, 1, "
                "9, 10, 19)"),
            "[[0, 0], [1, 1], [9, 0], [10, 1], [19, 0]]"_json);
}

TEST_F(TaskModels, ADeadlockFailsAtOnceNamesTheWaitsAndKeepsEverything) {
  const support::Exit exit = lockstep({"run", scenario("deadlock")});
  EXPECT_EQ(exit.code, 3);
  EXPECT_THAT(
      exit.err,
      HasSubstr("deadlock after cycle 1:\n"
                "  left (agent 1), doing 'work', waits for right (agent 2) to answer 'help'\n"
                "  right (agent 2), doing 'work', waits for left (agent 1) to answer 'help'"));
  EXPECT_EQ(sql("SELECT status, ticks, length(fingerprint) FROM runs"),
            R"([["failed", 2, 16]])"_json);
  EXPECT_EQ(
      trace(),
      R"(["0 outside asks left: work", "0 outside asks right: work", "1 left asks right: help",
                         "1 right asks left: help"])"_json);
  EXPECT_EQ(sql("SELECT count(*), count(started), count(finished) FROM tasks"), "[[4, 2, 0]]"_json);
}

TEST_F(TaskModels, AMissingSkillFailsTheRun) {
  const support::Exit exit = lockstep(
      {"run", scenario("queue"), "-p", R"(requests=[{"at": 4, "to": "mul", "skill": "add"}])"});
  EXPECT_EQ(exit.code, 3);
  EXPECT_THAT(exit.err, HasSubstr("mul lacks the skill 'add', which it was asked for in cycle 4"));
}

TEST_F(TaskModels, ABadScenarioIsRefusedWithItsPlace) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("agents": [{"name": "a"}, {"name": "a"}])",
       "params.agents[1].name: 'a' is empty or already taken"},
      {R"("agents": [{"name": "a", "skills": {"s": {"duration": 0}}}])",
       "params.agents[0].skills.s.duration: must be from 1"},
      {R"("agents": [{"name": "saw"}], "requests": [{"to": "sew", "skill": "s"}])",
       "params.requests[0].to: unknown agent 'sew'; did you mean 'saw'?"},
      {R"("agents": [{"name": "a"}, {"name": "b", "skills": {"s": {"stages": [[], [{"to": "a", "skill": "s"}, {"to": "c", "skill": "s"}]]}}}])",
       "params.agents[1].skills.s.stages[1][1].to: unknown agent 'c'"}};
  for (const auto& [params, message] : cases) {
    scratch.write("e.json", R"({"model": "tasks", "params": {)" + params + "}}");
    expect_refusal(lockstep({"run", "e.json"}), "e.json: " + message);
  }
}

TEST_F(TaskModels, EveryStrategyGivesTheFactorialAndSideBySideIsQuickest) {
  for (const auto& [n, factorial] :
       {std::pair{"n=0", 1LL}, {"n=5", 120LL}, {"n=20", 2'432'902'008'176'640'000LL}}) {
    for (const char* multipliers : {"multipliers=1", "multipliers=4"}) {
      std::vector<int> cycles;
      for (const char* strategy :
           {"strategy=parallel", "strategy=serial", "strategy=contract-net"}) {
        const Json result = run({"factorial", "-p", n, "-p", multipliers, "-p", strategy});
        cycles.push_back(result["ticks"]);
        EXPECT_EQ(value("SELECT value FROM metrics WHERE name = 'result' AND run = " +
                        result["run"].dump())
                      .dump(),
                  std::to_string(factorial));
      }
      EXPECT_TRUE(factorial == 1 || (cycles[0] < cycles[1] && cycles[1] < cycles[2]))
          << n << ' ' << multipliers;
    }
  }
  EXPECT_EQ(value("SELECT count(DISTINCT agent) FROM tasks WHERE skill = 'multiply' AND run = 18"),
            4);
  EXPECT_EQ(lockstep({"run", "factorial", "-p", "n=21"}).code, 2);
}

}  // namespace
