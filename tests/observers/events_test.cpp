// The watchers of events: messages and population.
#include <support/studio.hpp>

namespace lockstep::detail {
namespace {

using Messages = support::StudioTest;
using Census = support::StudioTest;

struct Offer {
  double price = 0;
  static constexpr auto fields = lockstep::fields(field("price", &Offer::price));
};

struct Thanks {};

TEST_F(Messages, ABroadcastHasOneFateForEachRecipient) {
  sim.launch<support::Actor>(6, role);
  as({1}).broadcast(role, Offer{2.5}, 2);
  at(1, [&] { sim.kill({4}); });
  at(2, [&] { as({2}).reply(as({2}).receive<Offer>().value_or(Message<Offer>{}), Thanks{}); });
  watch("messages");
  record(3);
  EXPECT_EQ(sql("SELECT id, sent, delivered, sender, receiver, kind, subject, reply_to, fate, "
                "payload FROM messages"),
            R"([
      [1, 0, 2, 1, 2, "message", "Offer", null, "delivered", "{\"price\":2.5}"],
      [2, 0, 2, 1, 3, "message", "Offer", null, "delivered", "{\"price\":2.5}"],
      [3, 0, null, 1, 4, "message", "Offer", null, "dropped", "{\"price\":2.5}"],
      [4, 0, 2, 1, 5, "message", "Offer", null, "delivered", "{\"price\":2.5}"],
      [5, 0, 2, 1, 6, "message", "Offer", null, "delivered", "{\"price\":2.5}"],
      [6, 2, null, 2, 1, "message", "Thanks", 1, "pending", "{}"]])"_json);
}

TEST_F(Messages, FiltersJudgeAMessageWhenItIsSentAndNeverRecordItTwice) {
  Self seller = launch(sim.role("g", "seller"));
  Self buyer = launch(sim.role("g", "buyer"));
  Self other = launch(role);
  seller.send(buyer.address, Offer{});  // 1: to a buyer
  at(0, [&] {
    buyer.send(other.address, Offer{});      // 2
    other.send(seller.address, Thanks{});    // 3: its subject
    other.send(buyer.address, Thanks{});     // 4: both
    seller.send(buyer.address, Offer{}, 3);  // 5: to a buyer, who dies first
  });
  at(1, [&] { buyer.die(); });
  at(2, [&] { other.send(seller.address, Offer{}); });  // 6: in the third filter's window
  at(3, [&] { other.send(seller.address, Offer{}); });  // 7
  watch("messages", R"({"receiver_role": "buyer"})");
  watch("messages", R"({"subjects": ["Thanks"]})");
  watch("messages", R"({"role": "seller"})", {.from = 2, .to = 2});
  record(9);
  EXPECT_EQ(sql("SELECT id FROM messages ORDER BY id"), "[[1], [3], [4], [5], [6]]"_json);
}

TEST_F(Messages, AMisspeltSubjectIsPointedOut) {
  launch().send(Address{1}, Offer{});
  watch("messages", R"({"subjects": ["Ofer"]})");
  testing::internal::CaptureStderr();
  record(2);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("did you mean 'Offer'?"));
}

TEST_F(Census, RecordsLivesAndEachSpellInARole) {
  Self ann = as(sim.launch("Ann", support::Actor{}, role));
  at(1, [&] {
    ann.leave(role);
    ann.request(role);
    ann.leave(role);
    launch(role).die();
  });
  at(2, [&] { ann.request(role); });
  watch("population");
  watch("population");
  record(4);
  EXPECT_EQ(sql("SELECT * FROM agents"),
            R"([[1,1,"Actor","Ann",0,null], [1,2,"Actor",null,1,1]])"_json);
  EXPECT_EQ(sql("SELECT agent, group_name, role, joined, left_at FROM memberships ORDER BY agent, "
                "joined"),
            R"([[1,"g","r",0,1], [1,"g","r",1,1], [1,"g","r",2,null], [2,"g","r",1,1]])"_json);
}

TEST_F(Census, AWindowHasThoseAliveInItWithTheirTrueBirths) {
  launch(role);
  at(1, [&] { launch(role); });
  at(2, [&] { sim.kill({1}); });
  at(4, [&] { sim.kill({2}); });
  at(6, [&] { launch(role); });
  watch("population", "{}", {.from = 3, .to = 5});
  record(9);
  EXPECT_EQ(
      sql("SELECT agent, born, died, joined, left_at FROM agents JOIN memberships USING (agent)"),
      "[[2, 1, 4, 1, 4]]"_json);
}

}  // namespace
}  // namespace lockstep::detail
