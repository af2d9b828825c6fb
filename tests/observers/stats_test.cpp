#include <cmath>
#include <support/studio.hpp>

namespace lockstep::detail {
namespace {

using Stats = support::StudioTest;

struct Person {
  double age = 0;
  std::string town = "a";
  static constexpr auto fields =
      lockstep::fields(field("age", &Person::age), field("town", &Person::town));
};

support::Json metrics(const support::Studio& run, Tick tick) {
  support::Json all = support::Json::object();
  for (const auto& row :
       run.sql("SELECT name, value FROM metrics WHERE tick = " + std::to_string(tick))) {
    EXPECT_TRUE(all.emplace(row[0], row[1]).second) << row << " is stored twice";
  }
  return all;
}

TEST_F(Stats, GiveMomentsQuantilesAndACountOfNans) {
  for (const double age : {1.0, 3.0, std::nan(""), 5.0}) sim.launch(Person{age}, role);
  watch("stats", R"({"quantiles": [0.25, 0.975]})");
  watch("stats");
  record(0);
  EXPECT_EQ(metrics(*this, 0),
            R"({"r.count": 4, "r.age.min": 1, "r.age.max": 5, "r.age.mean": 3, "r.age.sd": 2,
      "r.age.sum": 9, "r.age.nans": 1, "r.age.q25": 2, "r.age.q97.5": 4.9})"_json);
}

TEST_F(Stats, SplitByAFieldAndKeepValuesThatHaveGone) {
  sim.launch(Person{10, "a"}, role);
  sim.launch(Person{1, "b"}, role);
  sim.launch(Person{20, "a"}, role);
  sim.launch(support::Actor{}, role);
  at(0, [&] { sim.kill({2}); });
  watch("stats", R"({"by": "town"})");
  record(1);
  EXPECT_EQ(metrics(*this, 0)["r[town=a].age.mean"], 15);
  EXPECT_EQ(metrics(*this, 0)["r[town=b].count"], 1);
  EXPECT_EQ(metrics(*this, 0)["r.count"], 4);
  EXPECT_EQ(metrics(*this, 1)["r[town=b].count"], 0);
  EXPECT_EQ(metrics(*this, 1).at("r[town=b].age.mean"), nullptr);
}

TEST_F(Stats, RolesOfOneNameGetDifferentMetrics) {
  sim.launch<support::Actor>(2, role);
  sim.launch<support::Actor>(3, sim.role("h", "r"));
  watch("stats", R"({"group": "g"})");
  watch("stats", R"({"group": "h"})");
  record(0);
  EXPECT_EQ(metrics(*this, 0), R"({"g.r.count": 2, "h.r.count": 3})"_json);
}

TEST_F(Stats, HaveTheSameBitsHoweverTheAgentsAreStoredOrOtherwiseWatched) {
  support::Studio other(*this / "other.db");
  const Role crowd = other.sim.role("g", "r");
  Random random(1, 0);
  for (int i = 0; i < 5000; ++i) {
    const Person person{random.normal()};
    sim.launch(person, role);
    other.sim.launch(person, crowd);
    if (i % 7 == 0) other.launch();
  }
  watch("stats");
  other.watch("samples");
  other.watch("stats", R"({"quantiles": [0.5], "by": "town"})");
  record(0);
  other.record(0);
  const support::Json alone = metrics(*this, 0);
  for (const auto& [name, value] : alone.items()) EXPECT_EQ(metrics(other, 0)[name], value) << name;
}

TEST_F(Stats, TheConsolePrintsMaxima) {
  sim.launch(Person{1.5}, role);
  at(0, [&] { sim.launch(Person{4}, role); });
  watch("console");
  record(1);
  EXPECT_EQ(console.str(), "tick 0: r.count 1, r.age.max 1.5\ntick 1: r.count 2, r.age.max 4\n");
}

struct Patient {
  bool ill = false;
  static constexpr auto fields = lockstep::fields(field("ill", &Patient::ill));
};

TEST_F(Stats, CountAsZeroAValueThatTheTypeAllowsAndNobodyHas) {
  sim.launch<Patient>(3, role);
  watch("stats", R"({"by": "ill"})");
  record(0);
  EXPECT_EQ(metrics(*this, 0)["r[ill=false].count"], 3);
  EXPECT_EQ(metrics(*this, 0)["r[ill=true].count"], 0);
}

}  // namespace
}  // namespace lockstep::detail
