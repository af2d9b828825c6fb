#include <support/procedures.hpp>
#include <thread>

namespace lockstep::detail {
namespace {

using namespace std::chrono_literals;

struct Order {
  std::string item;
  static constexpr auto fields = lockstep::fields(field("item", &Order::item));
};

struct Signals : support::ProcedureTest {
  Subject<> ping = sim.subject("ping");
  Subject<Order> order = sim.subject<Order>("order");

  // Whether an agent that signals itself while it waits gets the signal.
  bool join_completes(auto wait) {
    const auto both = self.join([&] { self.signal(ping); }, std::move(wait));
    sim.run();
    return both.done();
  }

  void listen(const char* name, const auto& wait) {
    const auto listener = [this, name, wait = wait]() mutable -> Procedure<> {
      const auto signal = co_await wait;
      note(fmt::format("{} {}", name, signal ? signal.subject() : "timed out"));
    };
    self.spawn(listener);
  }
};

TEST_F(Signals, UnderTheSimulationClockJoinOfSendAndWaitCompletes) {
  EXPECT_TRUE(join_completes(self.wait(ping)));
}

TEST_F(Signals, UnderTheRealTimeClockItMisses) {
  sim.use_realtime_clock(1ms);
  EXPECT_FALSE(join_completes(self.wait(ping)));
}

TEST_F(Signals, UnderTheRealTimeClockAQueueMadeFirstCannotMiss) {
  sim.use_realtime_clock(1ms);
  EXPECT_TRUE(join_completes(self.queue(ping).next()));
}

TEST_F(Signals, EveryWaitThatMatchesGetsOne) {
  Self other = launch();
  listen("subject", self.wait(order));
  listen("other subject", self.wait(ping, {.timeout = 3}));
  listen("sender", self.wait(any_subject, {.from = other.address}));
  listen("other sender", self.wait(order, {.from = self.address, .timeout = 3}));
  listen("receiver", self.wait(any_subject, {.to = {8}}));
  listen("other receiver", self.wait(order, {.to = {9}, .timeout = 3}));
  listen("all three", self.wait(order, {.from = other.address, .to = {7}, .timeout = 1000}));
  listen("evaluator", self.wait(any_subject, [&](const auto& signal) {
    return signal.payload_if(order) != nullptr;
  }));
  listen("other evaluator",
         self.wait(order, [](const auto& signal) { return signal.payload().item == "jam"; },
                   {.timeout = 3}));
  other.signal(order, {"tea"}, {Address{7}, Address{8}});
  EXPECT_EQ(sim.run(), 4);
  EXPECT_THAT(notes,
              testing::UnorderedElementsAre(
                  "0: subject order", "0: sender order", "0: receiver order", "0: all three order",
                  "0: evaluator order", "3: other subject timed out", "3: other sender timed out",
                  "3: other receiver timed out", "3: other evaluator timed out"));
}

TEST_F(Signals, OneThatNobodyWaitsForIsLostUnlessAQueueKeepsIt) {
  play([&]() -> Procedure<> {
    self.signal(order, {"before the queue"});
    co_await self.sleep(1);
    const auto queue =
        self.queue(order, [](const auto& signal) { return !signal.payload().item.empty(); });
    for (const char* item : {"a", "", "b"}) self.signal(order, {item});
    co_await self.sleep(1);
    note(static_cast<bool>(co_await self.wait(order, {.timeout = 1})));
    while (const auto signal = co_await queue.next(2)) note(signal.payload().item);
    note("empty");
  });
  EXPECT_THAT(notes, ElementsAre("3: false", "3: a", "3: b", "5: empty"));
}

TEST_F(Signals, OneDispatcherServes500AgentsAndMissesNothing) {
  std::map<Address, int> handled;
  self.spawn([&]() -> Procedure<> {
    while (true) {
      const auto signal = co_await self.wait(ping);
      for (const Address receiver : signal.receivers()) ++handled[receiver];
    }
  });
  for (int i = 0; i < 500; ++i) {
    Self agent = launch();
    agent.spawn([=, this]() mutable {
      for (int n = 0; n < 3; ++n) agent.signal(ping, {}, agent.address);
    });
  }
  EXPECT_EQ(sim.run(), 1);
  EXPECT_THAT(handled,
              testing::AllOf(testing::SizeIs(500), testing::Each(testing::Pair(testing::_, 3))));
}

// These are the forms that g++ 12 would destroy twice, had the API another shape. ASan would see
// it.
TEST_F(Signals, PayloadsAndEvaluatorsThatOwnMemoryAreSafe) {
  play([&]() -> Procedure<> {
    const std::string item(100, 'x');
    const auto owning = [item](const Signal<Order>& signal) {
      return signal.payload().item == item;
    };
    const auto [sent, first, second] = co_await self.join(
        [&] { self.signal(order, Order{item}); },
        self.wait(order, [&](const auto& signal) { return signal.payload().item == item; }),
        self.wait(order, owning));
    note(first.payload().item == item && second.payload().item == item);
  });
  EXPECT_THAT(notes, ElementsAre("0: true"));
}

TEST_F(Signals, WaitsForEverNewReceiversAreAllFound) {
  play([&]() -> Procedure<> {
    listen("patient", self.wait(ping, {.to = {-5}}));
    for (std::int64_t id = 1; id <= 5000; ++id) {
      self.signal(ping, {}, Address{id});
      co_await self.wait(ping, {.to = {id}});
    }
    self.signal(ping, {}, Address{-5});
  });
  EXPECT_THAT(notes, ElementsAre("0: patient ping"));
}

TEST_F(Signals, OtherThreadsSendThroughAPortThatKeepsTheRunAlive) {
  EXPECT_THAT(error_of([&] { sim.signal_port(); }), HasSubstr("only under the real-time clock"));
  sim.use_realtime_clock(1ms);
  const auto queue = self.queue(order);
  const std::jthread sender([this, port = sim.signal_port()] {
    for (int i = 0; i < 100; ++i) {
      if (i % 25 == 0) std::this_thread::sleep_for(5ms);
      port.signal(order, {std::to_string(i)});
    }
  });
  play([&]() -> Procedure<> {
    for (int i = 0; i < 100; ++i) {
      const auto signal = co_await queue.next();
      EXPECT_EQ(signal.payload().item, std::to_string(i));
      EXPECT_EQ(signal.sender(), outside);
    }
  });
}

TEST_F(Signals, AnEvaluatorThatThrowsIsBlamedOnItsAgent) {
  listen("", self.wait(ping, [](const auto&) -> bool { throw std::runtime_error("confused"); }));
  self.signal(ping);
  EXPECT_EQ(error_of<RunError>([&] { sim.run(); }), "tick 0: agent 1 (evaluator): confused");
}

}  // namespace
}  // namespace lockstep::detail
