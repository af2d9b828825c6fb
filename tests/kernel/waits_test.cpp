// Waits for resources, mail and answers.
#include <support/procedures.hpp>

namespace lockstep::detail {
namespace {

struct Reading {
  int level = 0;
  static constexpr auto fields = lockstep::fields(field("level", &Reading::level));
};

struct Waits : support::ProcedureTest {
  Resource docks{"dock", 3};

  Procedure<> berth(const char* ship, int size, Tick stay, Tick patience = never) {
    const auto hold = co_await docks.acquire(size, patience);
    note(fmt::format("{} {}", ship, hold ? "docks" : "leaves"));
    co_await self.sleep(stay);
  }

  Address doubler(Skill<int, int> twice, Tick duration) {
    TaskAgent agent;
    agent.learn(twice, [](Task&, int n) { return 2 * n; }, duration);
    return sim.launch(std::move(agent));
  }
};

TEST_F(Waits, AResourceIsFirstComeFirstServed) {
  self.spawn(berth("a", 2, 5));
  self.spawn(berth("b", 3, 1));
  self.spawn(berth("c", 1, 1));  // It would fit at once, but b came first.
  self.spawn(berth("d", 2, 1));
  sim.run();
  EXPECT_THAT(notes, ElementsAre("0: a docks", "5: b docks", "6: c docks", "6: d docks"));
  EXPECT_EQ(docks.free(), 3);
  EXPECT_THAT(error_of([&] { std::ignore = docks.acquire(4); }),
              HasSubstr("4 of the 3 units of 'dock'"));
}

TEST_F(Waits, ThoseWhoGiveUpOrAreCancelledPassTheirTurnOn) {
  const auto holder = self.spawn(berth("a", 2, 100));
  self.spawn(berth("b", 3, 0, 2));
  self.spawn(berth("c", 1, 0));
  const auto next = self.spawn(berth("d", 3, 0));
  self.spawn(berth("e", 3, 0));
  sim.run(5);
  holder.cancel();
  next.cancel();  // Already woken.
  sim.run();
  EXPECT_THAT(notes, ElementsAre("0: a docks", "2: b leaves", "2: c docks", "5: e docks"));
}

TEST_F(Waits, MailIsAwaitedInOrderAndBeatsItsDeadline) {
  Self other = launch();
  for (const int level : {1, 2}) other.send(self.address, Reading{level}, 3);
  other.send(self.address, Reading{3}, 6);
  play([&]() -> Procedure<> {
    while (const auto reading = co_await self.message<Reading>(3)) note(reading->payload.level);
    note("silence");
  });
  EXPECT_THAT(notes, ElementsAre("3: 1", "3: 2", "6: 3", "9: silence"));
}

TEST_F(Waits, OneWhoseMailWasTakenFirstWaitsOn) {
  for (const int level : {1, 2}) sim.from_outside().send(self.address, Reading{level}, level);
  sim.activate([&](Simulation&) { self.receive<Reading>(); }, {.from = 1, .to = 1});
  play([&]() -> Procedure<> {
    if (const auto reading = co_await self.message<Reading>(9)) note(reading->payload.level);
  });
  EXPECT_THAT(notes, ElementsAre("2: 2"));
}

TEST_F(Waits, ACallGivesTheResultOrNothing) {
  const auto twice = sim.skill<int, int>("twice");
  const Address server = doubler(twice, 4);
  play([&]() -> Procedure<> {
    note((co_await self.call(server, twice, 21)).value_or(-1));
    note((co_await self.call(server, twice, 1, 2)).value_or(-1));
    note((co_await self.call(Address{99}, twice, 1)).value_or(-1));
  });
  EXPECT_THAT(notes, ElementsAre("5: 42", "7: -1", "7: -1"));
  EXPECT_EQ(self.unread(), 0);
}

// A stepped sensor mails readings to a procedure, which has a task agent work on each, and signals
// the result to another.
TEST_F(Waits, SteppedAgentsTaskAgentsAndProceduresWorkTogether) {
  const auto twice = sim.skill<int, int>("twice");
  const auto alarm = sim.subject<int>("alarm");
  const Address server = doubler(twice, 2);
  const Role sensors = sim.role("plant", "sensor");
  sim.launch(support::Actor{[&](Self& sensor) {
               sensor.send(self.address, Reading{static_cast<int>(sensor.now())});
             }},
             sensors);
  sim.activate<&support::Actor::act>(sensors, {.every = 10, .from = 10, .to = 20});
  self.spawn([&]() -> Procedure<> {
    while (const auto reading = co_await self.message<Reading>()) {
      const auto result = co_await self.call(server, twice, reading->payload.level);
      self.signal(alarm, result.value_or(-1));
    }
  });
  Self siren = launch();
  siren.spawn([&]() -> Procedure<> {
    while (true) note((co_await siren.wait(alarm)).payload());
  });
  EXPECT_EQ(sim.run(), 25);
  EXPECT_THAT(notes, ElementsAre("14: 20", "24: 40"));
}

}  // namespace
}  // namespace lockstep::detail
