#include <atomic>
#include <future>
#include <support/studio.hpp>
#include <thread>

namespace lockstep::detail {
namespace {

using namespace std::chrono_literals;
using Recorded = support::StudioTest;

struct Ping {};

struct Fragile {
  int age = 0;
  bool broken = false;

  [[nodiscard]] int read() const { return broken ? throw std::runtime_error("unreadable") : age; }
  static constexpr auto fields = lockstep::fields(field("age", &Fragile::read));
};

// Enough agents that one tick's rows fill several batches.
constexpr int crowd = 12'000;

void live_until(support::Studio& run, Tick end, bool getter_throws) {
  const Role role = run.sim.role("g", "r");
  run.sim.launch<Fragile>(crowd, role);
  run.sim.activate<Fragile>(role, [=](Fragile& agent, Self& self) {
    ++agent.age;
    self.send(role, Ping{});
    if (self.address.id != crowd) return;
    self.sim.report("age", agent.age);
    self.sim.kill({self.now() + 1});
    self.sim.launch<support::Actor>(2000, self.sim.role("g", "young"));
    if (self.now() < end) return;
    if (!getter_throws) throw std::runtime_error("worn out");
    agent.broken = true;
  });
  for (const char* type : {"samples", "stats"}) run.watch(type, R"({"role": "r"})");
  for (const char* type : {"messages", "population"}) run.watch(type);
}

TEST_F(Recorded, AFailedRunHoldsExactlyWhatARunUpToItsLastWholeTickHolds) {
  live_until(*this, never, false);
  const RunResult whole = record(2);
  for (const bool getter_throws : {false, true}) {
    support::Studio failing(*this / (getter_throws ? "getter.db" : "method.db"));
    live_until(failing, 2, getter_throws);
    const RunResult result = failing.record(9);
    EXPECT_EQ(result.status, Status::failed);
    EXPECT_EQ(result.error, getter_throws ? "model test, tick 3: agent 12000 (Fragile): unreadable"
                                          : "model test, tick 2: agent 12000 (Fragile): worn out");
    EXPECT_EQ(result.last_commit.digest, whole.last_commit.digest);
    const support::Sql both(failing.file);
    both("ATTACH '" + file + "' AS whole");
    for (const char* table :
         {"samples_r", "metrics", "messages", "agents", "memberships", "fingerprints"}) {
      EXPECT_EQ(both(fmt::format("SELECT count(*) FROM main.{}", table)),
                sql(fmt::format("SELECT count(*) FROM {}", table)))
          << table;
      EXPECT_THAT(
          both(fmt::format("SELECT * FROM whole.{0} EXCEPT SELECT * FROM main.{0} LIMIT 3", table)),
          IsEmpty())
          << table;
    }
  }
}

TEST_F(Recorded, ASlowDiskHoldsTheSimulationBackAndLosesNothing) {
  constexpr Tick ticks = 400;
  sim.launch<Fragile>(1000, role);
  std::atomic<Tick> reached = 0;
  sim.after_tick([&](const Simulation&) { reached = sim.now(); });
  watch("samples");
  controller.open();
  const support::Sql blocker(file);
  blocker("BEGIN IMMEDIATE");
  auto result = std::async(std::launch::async, [&] {
    sim.run(ticks);
    controller.execute(EndRun{});
    return controller.result();
  });
  for (Tick before = -1; std::exchange(before, reached) != reached;)
    std::this_thread::sleep_for(300ms);
  EXPECT_LT(reached, ticks / 2);
  blocker("COMMIT");
  EXPECT_EQ(result.get().status, Status::finished);
  EXPECT_EQ(blocker.value("SELECT count(*) FROM samples_r"), 1000 * (ticks + 1));
}

TEST_F(Recorded, AModelsMetricsKeepTheirTickAndType) {
  sim.report("set up", (1LL << 53) + 1);
  at(1, [&] { sim.report("during", 0.5); });
  sim.after_tick([](Simulation& self) { self.report("after", self.now()); });
  record(2);
  EXPECT_EQ(
      sql("SELECT tick, name, value FROM metrics ORDER BY 1, 2").dump(),
      R"([[0,"after",0],[0,"set up",9007199254740993],[1,"after",1],[1,"during",0.5],[2,"after",2]])");
}

TEST_F(Recorded, ATableRefusesARowOfTheWrongShape) {
  Table& table = recorder.table("mine", {{"a", ValueType::integer}});
  EXPECT_THAT(error_of([&] { table.add(1.5); }), HasSubstr("cannot take a value of type real"));
  EXPECT_THAT(error_of([&] { table.add(1, 2); }), HasSubstr("has 1 columns"));
  EXPECT_THAT(error_of([&] { table.add(~std::uint64_t{0}); }), HasSubstr("does not fit"));
}

TEST_F(Recorded, ARealColumnTakesTheIntegersThatItHoldsExactly) {
  Table& table = recorder.table("mine", {{"a", ValueType::real}});
  EXPECT_EQ(error_of([&] { table.add(std::int64_t{1}); }),
            "the real column 'a' of mine cannot take a value of type integer");
  at(0, [&] { table.add(7); });
  record(1);
  EXPECT_EQ(sql("SELECT a, typeof(a) FROM mine"), R"([[7, "real"]])"_json);
}

}  // namespace
}  // namespace lockstep::detail
