#include <deque>
#include <set>
#include <support/actor.hpp>
#include <support/expect.hpp>
// After GoogleTest.
#include <rapidcheck/gtest.h>

namespace lockstep::detail {
namespace {

using enum Outcome;

struct Bid {
  int price = 0;
  static constexpr auto fields = lockstep::fields(field("price", &Bid::price));
};

struct Note {
  std::string text;
  static constexpr auto fields = lockstep::fields(field("text", &Note::text));
};

std::vector<int> prices(Self& self) {
  std::vector<int> all;
  while (const auto bid = self.receive<Bid>()) all.push_back(bid->payload.price);
  return all;
}

struct Posting : testing::Test, support::Stage {
  Role role = sim.role("g", "r");
  Self ann = launch(role);
  Self bob = launch(role);
  Self cy = launch(role);
};

TEST_F(Posting, AMessageArrivesAfterItsDelayAndStaysUntilRead) {
  ann.send(bob.address, Bid{1}, 3);
  sim.run(3);
  EXPECT_EQ(bob.unread(), 0);
  sim.step();
  EXPECT_EQ(bob.unread(), 1);
  sim.run(9);
  EXPECT_THAT(prices(bob), ElementsAre(1));
  EXPECT_THAT(error_of([&] { ann.send(bob.address, Bid{}, 0); }), HasSubstr("at least 1"));
  EXPECT_THAT(error_of([&] { ann.send(bob.address, Bid{}, never); }), HasSubstr("clock's range"));
}

TEST_F(Posting, AReplyGoesToTheSenderAndNamesTheMessage) {
  const Receipt receipt = ann.send(bob.address, Bid{5});
  sim.run(2);
  bob.reply(bob.receive<Bid>().value_or(Message<Bid>{}), Note{"sold"});
  sim.run(4);
  const auto answer = ann.receive<Note>().value_or(Message<Note>{});
  EXPECT_EQ(answer.payload.text, "sold");
  EXPECT_EQ(answer.sender, bob.address);
  EXPECT_EQ(answer.reply_to, receipt.id);
}

TEST_F(Posting, ARoleMeansOneRandomOtherPlayerOrAllOthers) {
  for (int i = 0; i < 1000; ++i) bob.send(role, Bid{});
  bob.broadcast(role, Note{});
  sim.run(2);
  EXPECT_EQ(bob.unread(), 0);
  EXPECT_NEAR(static_cast<double>(prices(ann).size()), 500, 70);
  EXPECT_NEAR(static_cast<double>(prices(cy).size()), 500, 70);
  EXPECT_EQ(ann.unread(), 1);
  EXPECT_EQ(cy.unread(), 1);
}

TEST_F(Posting, EachRefusalHasItsOwnResult) {
  EXPECT_EQ(ann.send(sim.role("other", "r"), Bid{}).outcome, no_such_group);
  EXPECT_EQ(ann.broadcast(sim.role("g", "other"), Bid{}).outcome, no_such_role);
  bob.die();
  cy.die();
  EXPECT_EQ(ann.send(role, Bid{}).outcome, no_recipient);
  EXPECT_EQ(ann.send(bob.address, Bid{}).outcome, dead_address);
  EXPECT_EQ(bob.send(ann.address, Bid{}).outcome, dead_address);
  EXPECT_EQ(ann.send(sim.launch(Watcher{}), Bid{}).outcome, dead_address);
  EXPECT_EQ(sim.world().post.last_id(), 0);
}

TEST_F(Posting, TheNextAgentInASlotGetsNoneOfTheDeadOnesMail) {
  ann.send(bob.address, Bid{1});
  ann.send(bob.address, Bid{2}, 5);
  sim.run(2);
  bob.die();
  sim.step();
  const Self heir = launch();
  sim.run(9);
  EXPECT_EQ(heir.unread(), 0);
}

TEST(Post, AMessageInFlightKeepsTheRunAlive) {
  Simulation sim;
  sim.from_outside().send(sim.launch(support::Actor{}), Bid{}, 1'000'000);
  EXPECT_EQ(sim.run(), 1'000'001);
}

// Against the rule as written: one queue an agent, filled by due tick, sender and order of sending.
RC_GTEST_PROP(Post, DeliversAndReadsAsOneNaiveQueueWould, (std::uint64_t seed)) {
  struct Sent {
    Envelope envelope;
    bool is_bid;
  };
  Random random(seed, 0);
  support::Stage stage;
  std::vector<Self> agents{stage.launch(), stage.launch(), stage.launch(), stage.launch()};
  std::vector<Sent> in_flight;
  std::map<Address, std::deque<Sent>> mailboxes;
  const double reading = *rc::gen::element(0.3, 0.5, 0.8);
  const Tick longest = *rc::gen::element(3, 20);

  for (Tick now = 0; now < 9 + longest; ++now) {
    for (int i = 0; i < 60; ++i) {
      Self& self = random.pick(agents);
      const bool bid = random.bernoulli(0.7);
      if (!random.bernoulli(reading)) {
        const Address to = random.pick(agents).address;
        const Tick delay = random.integer(1, longest);
        const MessageId next = stage.sim.world().post.last_id() + 1;
        bid ? self.send(to, Bid{static_cast<int>(next)}, delay)
            : self.send(to, Note{std::to_string(next)}, delay);
        in_flight.push_back({{next, self.address, to, now, now + delay}, bid});
        continue;
      }
      MessageId got = 0;
      std::function<bool(const Sent&)> wanted = [](const Sent&) { return true; };
      if (!bid) {
        self.receive_any<Note, Bid>([&](const auto& message) { got = message.id; });
      } else if (random.bernoulli(0.5)) {
        wanted = [](const Sent& sent) { return !sent.is_bid; };
        if (const auto note = self.receive<Note>()) got = std::stoi(note->payload.text);
      } else {
        wanted = [](const Sent& sent) { return sent.is_bid && sent.envelope.id % 3 == 0; };
        const auto third = [](const Envelope&, const Bid& offer) { return offer.price % 3 == 0; };
        if (const auto offer = self.receive<Bid>(third)) got = offer->payload.price;
      }
      auto& mailbox = mailboxes[self.address];
      const auto expected = std::ranges::find_if(mailbox, wanted);
      RC_ASSERT(got == (expected == mailbox.end() ? 0 : expected->envelope.id));
      if (got != 0) mailbox.erase(expected);
      RC_ASSERT(self.unread() == mailbox.size());
    }
    stage.sim.step();
    std::ranges::stable_sort(in_flight, {}, [](const Sent& sent) { return sent.envelope.sender; });
    for (const Sent& sent : in_flight) {
      if (sent.envelope.due == now) mailboxes[sent.envelope.receiver].push_back(sent);
    }
  }
}

TEST(Places, StayInProportionToThoseInUse) {
  Places places;
  Random random(1, 0);
  std::set<Place> kept;
  for (int i = 0; i < 20'000; ++i) {
    const Stretch stretch = places.claim();
    for (Place place = stretch.first; place < stretch.end; ++place) {
      ASSERT_FALSE(place == 0 || kept.contains(place));
      random.bernoulli(0.01) ? void(kept.insert(place)) : places.release(place);
    }
  }
  EXPECT_LT(places.capacity(), 4 * kept.size());
}

}  // namespace
}  // namespace lockstep::detail
