#include <support/studio.hpp>

namespace lockstep::detail {
namespace {

using RecordedProcedures = support::StudioTest;

Procedure<> nap(Self self, Tick ticks) { co_await self.sleep(ticks); }

Procedure<> trip(Self self) {
  co_await self.sleep(1);
  throw std::runtime_error("tripped");
}

Procedure<> story(Self self) {
  co_await self.satisfy(trip(self), nap(self, 2), nap(self, 9).named("doze"));
  co_await nap(self, 100);
}

TEST_F(RecordedProcedures, EachHasItsParentStartEndAndOutcome) {
  Self self = launch();
  self.spawn(story(self));
  watch("procedures");
  record(5);
  EXPECT_EQ(sql("SELECT procedure, parent, agent, name, started, ended, outcome, waiting_for FROM "
                "procedures"),
            R"([
      [1, null, 1, "story", 0, null, "waiting", null],
      [2, 1, 1, "satisfy", 0, 2, "returned", null],
      [3, 2, 1, "trip", 0, 1, "failed", null],
      [4, 2, 1, "nap", 0, 2, "returned", null],
      [5, 2, 1, "doze", 0, 2, "cancelled", null],
      [6, 1, 1, "nap", 2, null, "waiting", "tick 102"]])"_json);
}

TEST_F(RecordedProcedures, AWindowHasThoseThatStartInIt) {
  Self self = launch();
  self.spawn(story(self));
  watch("procedures", "{}", {.from = 1});
  record(200);
  EXPECT_EQ(sql("SELECT procedure, started, ended FROM procedures"), "[[6, 2, 102]]"_json);
}

TEST_F(RecordedProcedures, ASignalHasARowAndAFateForEachReceiver) {
  Self self = launch();
  const auto news = sim.subject<int>("news");
  const auto queue = self.queue(news, {.to = {5}});
  self.signal(news, 1);
  at(1, [&] { self.signal(news, 2, {Address{4}, Address{5}}); });
  sim.after_tick([&](Simulation&) {
    if (sim.now() == 2) self.signal(news, 3);
  });
  watch("messages");
  record(2);
  EXPECT_EQ(sql("SELECT id, sent, delivered, sender, receiver, kind, subject, fate, payload FROM "
                "messages"),
            R"([
      [1, 0, null, 1, null, "signal", "news", "dropped", "1"],
      [2, 1, null, 1, 4, "signal", "news", "dropped", "2"],
      [3, 1, 1, 1, 5, "signal", "news", "delivered", "2"],
      [4, 2, null, 1, null, "signal", "news", "pending", "3"]])"_json);
}

}  // namespace
}  // namespace lockstep::detail
