// Plain SQL takes steps in proportion to its rows, with no index, hint or ANALYZE from the user.
#include <fmt/format.h>

#include <support/cli.hpp>

namespace growth {
namespace {

using support::Json;
using support::Sql;
using support::Words;

struct View {
  std::string name;
  std::string filter;
  Words ticks;
  Words agents{};
  Words messages{};

  [[nodiscard]] bool has_few_rows_a_tick() const { return agents.empty(); }
};

const std::vector<View>& views() {
  static const std::vector<View> all{
      {"samples_clerk", "desk = 1", {"tick"}, {"agent"}},
      {"samples_senior", "desk = 1", {"tick"}, {"agent"}},
      {"metrics", "name = 'clerk.x.mean'", {"tick"}},
      {"fingerprints", "digest != ''", {"tick"}},
      {"messages", "kind = 'request'", {"sent"}, {"receiver"}, {"id", "reply_to"}},
      {"task_states", "state = 'busy'", {"tick"}, {"agent"}},
      {"agents", "type = 'Clerk'", {"born"}, {"agent"}},
      {"memberships", "role = 'clerk'", {}, {"agent"}},
      {"tasks", "skill = 'file'", {"started"}, {"agent"}, {"task"}},
      {"procedures", "outcome = 'returned'", {"started"}, {"agent"}}};
  return all;
}

// The conditions on which the rows of two views pair off a few at a time.
Words keys_between(const View& a, const View& b) {
  const auto pairs = [](const Words& left, const Words& right) {
    Words equations;
    for (const std::string& one : left) {
      for (const std::string& other : right)
        equations.push_back(fmt::format("a.{} = b.{}", one, other));
    }
    return equations;
  };
  Words keys = pairs(a.messages, b.messages);
  for (const std::string& agent : pairs(a.agents, b.agents)) {
    keys.push_back(agent);
    for (const std::string& tick : pairs(a.ticks, b.ticks))
      keys.push_back(fmt::format("{} AND {}", agent, tick));
  }
  if (a.has_few_rows_a_tick() || b.has_few_rows_a_tick())
    std::ranges::copy(pairs(a.ticks, b.ticks), std::back_inserter(keys));
  return keys;
}

Words joins_from(const View& a) {
  Words queries{fmt::format("SELECT count(*) FROM {} WHERE {}", a.name, a.filter)};
  for (const View& b : views()) {
    for (const std::string& key : keys_between(a, b)) {
      for (const char* shape :
           {"{0} a JOIN {1} b ON {2} AND a.run = b.run WHERE b.{4}",
            "{0} a JOIN {1} b ON {2} AND a.run = b.run WHERE a.run = 1 AND a.{3}",
            "{0} a JOIN {1} b ON {2} WHERE a.run = 1 AND b.run = 2",
            "{0} a LEFT JOIN {1} b ON {2} AND a.run = b.run WHERE a.run = 1"}) {
        queries.push_back("SELECT count(b.run) FROM " + fmt::format(fmt::runtime(shape), a.name,
                                                                    b.name, key, a.filter,
                                                                    b.filter));
        // The outside world and the first clerk have ever more rows, and so ever more pairs.
        if (!a.agents.empty()) queries.back() += fmt::format(" AND +a.{} > 1", a.agents[0]);
      }
    }
  }
  return queries;
}

struct Growth : support::CliTest {
  [[nodiscard]] Sql file_of(int clerks, int ticks, int runs = 2,
                            const char* turnover = "0.5") const {
    const std::string file = fmt::format("{}-{}-{}.db", clerks, ticks, runs);
    for (int seed = 1; seed <= runs; ++seed) {
      run({"office", "-p", fmt::format("clerks={}", clerks), "-p",
           std::string("turnover=") + turnover, "--ticks", std::to_string(ticks), "--seed",
           std::to_string(seed), "--label", fmt::format("seed {}", seed), "--db", file});
    }
    return Sql(scratch / file);
  }

  static double steps(const Sql& db, const std::string& query) {
    db(query);
    return db.steps();
  }

  static std::string plan(const Sql& db, const std::string& query) {
    std::string text = query;
    for (const Json& step : db("EXPLAIN QUERY PLAN " + query))
      text += "\n  " + step[3].get<std::string>();
    return text;
  }

  // Four times the size takes four times the steps if it is linear, and sixteen if it is quadratic.
  void expect_linear(const Words& queries, const char* turnover = "0.5") const {
    const Sql small = file_of(100, 24, 2, turnover);
    const std::array large{file_of(400, 24, 2, turnover), file_of(100, 96, 2, turnover)};
    for (const std::string& query : queries) {
      const double bound = 7.5 * steps(small, query);
      EXPECT_LT(steps(large[0], query), bound) << "in agents: " << plan(large[0], query);
      EXPECT_LT(steps(large[1], query), bound) << "in ticks: " << plan(large[1], query);
    }
  }
};

struct JoinGrowth : Growth, testing::WithParamInterface<std::size_t> {};

TEST_P(JoinGrowth, IsLinearWithBirthsDeathsAndASparseRole) {
  expect_linear(joins_from(views()[GetParam()]));
}

// Agents that live long have ever more rows, so only joins that also name a tick stay small.
TEST_P(JoinGrowth, IsLinearInAFixedPopulation) {
  const View& view = views()[GetParam()];
  Words queries = joins_from(view);
  std::erase_if(queries, [&](const std::string& query) {
    return query.find(" JOIN ") != std::string::npos &&
           (view.ticks.empty() ||
            query.find(fmt::format("a.{} = b.", view.ticks[0])) == std::string::npos);
  });
  expect_linear(queries, "0");
}

INSTANTIATE_TEST_SUITE_P(FromEachView, JoinGrowth, testing::Range(std::size_t{0}, views().size()));

const Words& analyses() {
  static const Words queries{
      R"(SELECT tick, max(abs(a.x - b.x)) FROM samples_clerk a JOIN samples_clerk b USING (tick, agent)
         WHERE a.run = 1 AND b.run = 2 GROUP BY tick)",
      R"(SELECT count(*), max(b.x - a.x) FROM samples_clerk a JOIN samples_clerk b
         ON b.run = a.run AND b.agent = a.agent AND b.tick = a.tick + 1 WHERE a.run = 1)",
      R"(SELECT count(*) FROM samples_clerk a JOIN samples_clerk b USING (run, agent)
         WHERE a.tick = 10 AND b.tick = 12)",
      R"(SELECT run, count(value) FROM metrics WHERE name = 'clerk.x.mean' GROUP BY run)",
      R"(SELECT role, max(x) FROM samples_clerk JOIN memberships USING (run, agent) GROUP BY role)",
      R"(SELECT type, max(x) FROM agents JOIN samples_clerk USING (run, agent) WHERE tick = 20
         GROUP BY type)",
      R"(SELECT count(*) FROM samples_clerk s JOIN metrics m USING (run, tick)
         WHERE m.name = 'clerk.x.mean' AND s.x > m.value)",
      R"(SELECT count(p.x) FROM messages m JOIN samples_clerk p
         ON p.run = m.run AND p.tick = m.delivered AND p.agent = m.receiver)",
      R"(SELECT sum(a.delivered - q.sent) FROM messages a
         JOIN messages q ON q.run = a.run AND q.id = a.reply_to)",
      R"(SELECT count(*) FROM samples_clerk JOIN (SELECT run, tick, avg(x) AS mean FROM samples_clerk
         GROUP BY run, tick) USING (run, tick) WHERE x > mean)",
      R"(SELECT count(*) FROM samples_clerk JOIN (SELECT run, agent, max(x) AS top FROM samples_clerk
         GROUP BY run, agent) USING (run, agent) WHERE x < top)",
      R"(SELECT count(*) FROM samples_clerk a WHERE EXISTS (SELECT * FROM samples_clerk b
         WHERE b.run = a.run AND b.agent = a.agent AND b.tick = a.tick + 1))",
      R"(SELECT count(*) FROM runs JOIN samples_clerk ON run = id JOIN agents USING (run, agent)
         WHERE label = 'seed 1' AND type = 'Clerk')",
      R"(SELECT count(*) FROM samples_clerk JOIN metrics a USING (run, tick)
         JOIN metrics b USING (run, tick) WHERE a.name = 'clerk.x.min' AND b.name = 'clerk.x.max')",
      R"(SELECT count(*) FROM messages m
         JOIN samples_clerk a ON a.run = m.run AND a.tick = m.sent AND a.agent = m.receiver
         JOIN samples_clerk b ON b.run = m.run AND b.tick = m.sent + 1 AND b.agent = m.receiver)",
      R"(SELECT count(*) FROM tasks t JOIN messages m ON m.run = t.run AND m.id = t.task
         JOIN agents a ON a.run = t.run AND a.agent = t.agent)",
      R"(SELECT count(*) FROM task_states JOIN samples_clerk USING (run, tick, agent)
         JOIN memberships USING (run, agent) WHERE task_states.state = 'busy')"};
  return queries;
}

TEST_F(Growth, AnalysesAreLinearInAFixedPopulation) { expect_linear(analyses(), "0"); }
TEST_F(Growth, AnalysesAreLinearWithBirthsAndDeaths) { expect_linear(analyses()); }

// The planner takes unusual ways through the views, and some versions have had faults on those.
TEST_F(Growth, JoinsGiveWhatTheyGiveOnPlainTables) {
  const Sql viewed = file_of(30, 8);
  const Sql plain(scratch / "plain.db");
  plain(fmt::format("ATTACH '{}' AS source", scratch / "30-8-2.db"));
  Words queries = analyses();
  plain("CREATE TABLE runs AS SELECT * FROM source.runs");
  for (const View& view : views()) {
    plain(fmt::format("CREATE TABLE {0} AS SELECT * FROM source.{0}", view.name));
    std::ranges::copy(joins_from(view), std::back_inserter(queries));
  }
  for (const std::string& query : queries) EXPECT_EQ(viewed(query), plain(query)) << query;
}

TEST_F(Growth, OneAgentIsFoundByKey) {
  const Sql small = file_of(100, 24, 2, "0");
  const Sql large = file_of(1600, 24, 2, "0");
  for (const char* query : {"SELECT run, tick, x FROM samples_clerk WHERE agent = 12",
                            "SELECT x FROM samples_senior WHERE run = 2 AND agent = 8",
                            "SELECT * FROM agents WHERE run = 1 AND agent = 12"}) {
    EXPECT_THAT(large(query), testing::Not(IsEmpty()));
    EXPECT_LT(steps(large, query), steps(small, query) + 201) << plan(large, query);
  }
}

TEST_F(Growth, OneRunIsReadWithoutTheOthersEvenAfterAnalyze) {
  const Sql few = file_of(50, 10, 2);
  file_of(50, 10, 12)("ANALYZE");
  run({"office", "--db", "50-10-12.db"});
  const Sql many(scratch / "50-10-12.db");
  for (const View& view : views()) {
    for (const char* shape :
         {"SELECT count(*) FROM {} WHERE run = 1 AND {}",
          "SELECT count(*) FROM runs JOIN {} ON run = runs.id WHERE label = 'seed 1'"}) {
      const std::string query = fmt::format(fmt::runtime(shape), view.name, view.filter);
      EXPECT_LT(steps(many, query), (2 * steps(few, query)) + 300) << plan(many, query);
    }
  }
}

TEST_F(Growth, RowsComeByRunTickAndAgent) {
  const Sql db = file_of(1500, 3);
  for (const char* condition : {"true", "run = 2", "run = 1 AND tick > 1", "desk = 1"}) {
    const std::string query =
        fmt::format("SELECT run, tick, agent FROM samples_clerk WHERE {}", condition);
    EXPECT_TRUE(db(query) == db(query + " ORDER BY +run, +tick, +agent")) << plan(db, query);
  }
}

}  // namespace
}  // namespace growth
