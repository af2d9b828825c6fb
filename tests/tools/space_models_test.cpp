// The spatial models against their rules and known results, and the record of an environment.
#include <support/cli.hpp>

namespace {

using support::Json;
using SpaceModels = support::CliTest;

TEST_F(SpaceModels, SchellingSegregatesAndNeverSharesACell) {
  run({"schelling", "--seed", "1", "--ticks", "40"});
  EXPECT_EQ(value("SELECT count(*) FROM (SELECT DISTINCT tick, x, y FROM samples_resident)"),
            41'000);
  EXPECT_GT(value("SELECT value FROM metrics WHERE name = 'resident.happy.mean' AND tick = 40"),
            0.97);
  const auto like_neighbours = [&](const std::string& tick) {
    return value("WITH r AS MATERIALIZED (SELECT * FROM samples_resident WHERE tick = " + tick +
                 ") SELECT avg(a.\"group\" = b.\"group\") FROM r a, r b "
                 "WHERE a.agent != b.agent AND abs(a.x - b.x) <= 1 AND abs(a.y - b.y) <= 1")
        .get<double>();
  };
  EXPECT_NEAR(like_neighbours("0"), 0.5, 0.04);
  EXPECT_GT(like_neighbours("40"), 0.8);
}

TEST_F(SpaceModels, MoreAgentsThanCellsAreRefusedAndAFullTownStands) {
  expect_refusal(lockstep({"run", "schelling", "-p", "size=10", "-p", "agents=101"}),
                 "'town' has no empty cell: all 100 of its 10 by 10 cells are taken");
  EXPECT_EQ(run({"schelling", "-p", "size=10", "-p", "agents=100"})["ticks"], 20);
}

TEST_F(SpaceModels, BirdsFlyAtSpeedOneAndAlign) {
  run({"flocking", "--seed", "1", "-p", "size=30", "--ticks", "300", "--watch",
       "samples:every=300"});
  const Json order =
      sql("SELECT avg(vx) * avg(vx) + avg(vy) * avg(vy), max(abs(vx * vx + vy * vy - 1)), "
          "min(min(x, y)), max(max(x, y)) FROM samples_bird GROUP BY tick");
  EXPECT_LT(order[0][0], 0.05);
  EXPECT_GT(order[1][0], 0.5);
  EXPECT_LT(order[1][1], 1e-12);
  EXPECT_GE(order[1][2], 0);
  EXPECT_LT(order[1][3], 30);
}

TEST_F(SpaceModels, WolvesWithoutSheepStarveAndGrassGrowsBack) {
  run({"wolf_sheep", "--seed", "1", "-p", "sheep=0", "-p", "wolf_birth=0", "--watch", "population",
       "--watch", "samples:role=wolf", "--watch", "environment:name=regrowth,every=20"});
  EXPECT_EQ(value("SELECT count(*) FROM agents JOIN samples_wolf USING (agent) "
                  "WHERE tick = 0 AND died = energy"),
            40);
  EXPECT_EQ(value("SELECT DISTINCT max(abs(dx), abs(dy)) FROM (SELECT x - lag(x) OVER w AS dx, "
                  "y - lag(y) OVER w AS dy FROM samples_wolf WINDOW w AS (PARTITION BY agent ORDER "
                  "BY tick)) "
                  "WHERE dx NOT NULL ORDER BY dx * dx + dy * dy"),
            1);
  EXPECT_NEAR(value("SELECT avg(value = 0) FROM environment_regrowth WHERE tick = 0"), 0.5, 0.08);
  EXPECT_EQ(value("SELECT value FROM metrics WHERE name = 'grass' AND tick = 20"), 625);
}

TEST_F(SpaceModels, WolvesAndSheepCoexist) {
  run({"wolf_sheep", "--seed", "1", "-p", "size=60", "-p", "sheep=350", "-p", "wolves=200"});
  EXPECT_GT(value("SELECT min(value) FROM metrics WHERE name GLOB '*.count'"), 50);
  EXPECT_GT(value("SELECT min(agent) FROM samples_sheep WHERE tick = 100"), 550);
}

TEST_F(SpaceModels, TermitesKeepTheChipsAndMakeFewerPiles) {
  run({"termites", "--seed", "1"});
  EXPECT_EQ(
      sql("SELECT count(*), count(DISTINCT total) FROM (SELECT sum(value) AS total FROM metrics "
          "WHERE name IN ('chips.value.sum', 'termite.carrying.sum') GROUP BY tick)"),
      "[[201, 1]]"_json);
  const Json piles = sql("SELECT value FROM metrics WHERE name = 'piles' AND tick IN (0, 2000)");
  EXPECT_LT(piles[1][0], piles[0][0].get<int>() / 2);
}

TEST_F(SpaceModels, BeesFollowLiveQueensWithTheSameRowsOnAnyThreads) {
  for (const char* threads : {"1", "4"}) {
    run({"bees", "--seed", "1", "-p", "bees=300", "-p", "lifespan=40", "--threads", threads,
         "--watch", "samples:role=follower,every=10", "--watch", "samples:role=queen", "--watch",
         "messages", "--watch", "population"});
  }
  EXPECT_EQ(lockstep({"compare", "1", "2"}).code, 0);
  for (const std::string rows :
       {"tick, agent, x, y, queen FROM samples_follower",
        "id, sender, receiver, fate, payload FROM messages", "agent, born, died FROM agents"}) {
    EXPECT_EQ(sql("SELECT " + rows + " WHERE run = 1"), sql("SELECT " + rows + " WHERE run = 2"));
  }
  EXPECT_GT(value("SELECT count(*) FROM agents WHERE run = 1 AND died NOT NULL"), 5);
  EXPECT_EQ(value("SELECT count(*) FROM samples_follower f JOIN agents q ON q.run = f.run AND "
                  "q.agent = f.queen "
                  "WHERE q.died < f.tick - 1"),
            0);
  EXPECT_LT(value("SELECT avg(abs(f.x - q.x)) FROM samples_follower f JOIN samples_queen q ON "
                  "q.run = 1 AND q.tick = 200 "
                  "AND q.agent = f.queen WHERE f.run = 1 AND f.tick = 200"),
            15);
}

TEST_F(SpaceModels, AnEdgeListIsFoundBesideItsExperimentAndStoredOnce) {
  std::filesystem::create_directory(scratch / "study");
  scratch.write("study/ties.csv", "source,target,weight\nAda,Bo,2\nBo,Cy,0.5\n");
  scratch.write("study/e.json",
                R"({"model": "village", "seed": 1, "params": {"edges": "ties.csv"}, "ticks": 2,
      "watchers": ["environment:every=5", "samples", "population", "stats:environment=ties"]})");
  for (int i = 0; i < 2; ++i) ASSERT_EQ(lab({"run", "study/e.json"}).code, 0);
  EXPECT_EQ(sql("SELECT source, target, weight FROM environment_ties WHERE run = 1 AND tick = 0"),
            "[[1, 2, 2.0], [2, 3, 0.5]]"_json);
  EXPECT_EQ(sql("SELECT name, degree FROM samples_villager JOIN agents USING (run, agent) WHERE "
                "run = 1 AND tick = 0"),
            R"([["Ada", 1], ["Bo", 2], ["Cy", 1]])"_json);
  EXPECT_EQ(sql("SELECT tick, visits FROM environment_fair WHERE run = 1"),
            "[[0, 0], [2, 6]]"_json);
  EXPECT_EQ(value("SELECT value FROM metrics WHERE name = 'ties.weight.sum'"), 2.5);
  EXPECT_EQ(value("SELECT CAST(content AS TEXT) FROM files WHERE run = 2 AND path = 'ties.csv'"),
            support::read_file(scratch / "study/ties.csv"));
  EXPECT_EQ(value("SELECT count(*) FROM _contents"), 1);
}

TEST_F(SpaceModels, BadEnvironmentsAreRefusedBeforeAnythingIsWritten) {
  scratch.write("bad.txt", "1 2\n2 3 x\n");
  expect_refusal(lab({"run", "village", "-p", "edges=bad.txt"}), "bad.txt: line 2: the weight 'x'");
  expect_refusal(lab({"run", "village", "-p", "edges=gone.txt"}), "gone.txt: No such file");
  expect_refusal(lockstep({"run", "termites", "--watch", "environment:name=chip"}),
                 "did you mean 'chips'");
  expect_refusal(lockstep({"run", "bees", "--threads", "0"}), "--threads");
}

}  // namespace
