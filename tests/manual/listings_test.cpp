// The fragments of C++ in the manual, each with what its page takes for granted.
#include <lockstep/recording.hpp>
#include <lockstep/spaces.hpp>
#include <support/actor.hpp>
#include <support/expect.hpp>
#include <support/scratch.hpp>

namespace manual {
namespace {

using namespace lockstep;
using support::Actor;

struct Listings : testing::Test, support::Scratch, support::Stage {
  Role role = sim.role("g", "r");
  Self self = launch();
  Self other = launch();

  [[nodiscard]] support::Json sql(const std::string& statement) const {
    return support::Sql(*this / "runs.db")(statement);
  }
};

namespace ants {
#include <listings/README_1.inc>
#include <listings/time_2.inc>
}  // namespace ants

TEST(Listing, AnActivatorOfOnesOwnWalksAsFarInHalfTheTicks) {
  Simulation once(1);
  ants::set_up(once);
  once.run(2);

  Simulation twice(1);
  const Role walkers = twice.role("mysimu", "ant");
  twice.launch<ants::Ant>(100, walkers);
  twice.scheduler().add(ants::Twice(walkers));
  twice.run(1);

  const Address last{100};
  EXPECT_NE(once.get<ants::Ant>(last).x, 0);
  EXPECT_EQ(twice.get<ants::Ant>(last).x, once.get<ants::Ant>(last).x);
}

namespace named {
struct Ant {
  int steps = 0;
  static constexpr auto fields = lockstep::fields();
  void walk(Self& /*self*/) { ++steps; }
#include <listings/time_1.inc>
};
}  // namespace named

TEST_F(Listings, AMethodIsCalledByItsName) {
  const Address ant = sim.launch(named::Ant{}, role);
  sim.activate("walk", role);
  sim.run(3);
  EXPECT_EQ(sim.get<named::Ant>(ant).steps, 3);
}

#include <listings/messages_1.inc>
#include <listings/watchers_1.inc>

TEST_F(Listings, OnlyAHighBidBuys) {
  other.send(self.address, Bid{5});
  other.send(self.address, Bid{15});
  sim.run(2);
  sell(self);
  sim.run(4);
  EXPECT_TRUE(other.receive<Sold>());
  EXPECT_FALSE(other.receive<Sold>());
}

TEST_F(Listings, TheTapeHasTheLargeBids) {
  Recording recording(sim, *this / "runs.db",
                      {.model = "m", .watchers = {"tape:above=10"}, .watcher_types = {tape()}});
  other.send(self.address, Bid{5});
  other.send(self.address, Bid{15});
  other.send(self.address, Sold{});
  sim.run(1);
  recording.close();
  EXPECT_EQ(sql("SELECT bidder, price FROM bids"), R"([[2, 15]])"_json);
  EXPECT_EQ(sql("SELECT value FROM metrics WHERE name = 'large_bids' AND tick = 1"), "[[1]]"_json);
}

TEST_F(Listings, AnAuctioneerNeedsALicence) {
  const Group market = sim.group("market");
  const Role auctioneer = sim.role("market", "auctioneer");
#include <listings/organisation_1.inc>
  other.join(market);
  EXPECT_EQ(other.request(auctioneer), Outcome::access_denied);
  EXPECT_EQ(other.request(auctioneer, "licence"), Outcome::ok);
}

struct Bee {
  double mood = 0;
  static constexpr auto fields = lockstep::fields();

  static void visit(ParallelSelf& self, Layer<double>& scent, Cell cell) {
#include <listings/parallel_2.inc>
  }
  void fly(ParallelSelf& /*self*/, const Layer<double>& scent) { smelt = scent[{0, 0}]; }
  double smelt = 0;
};

TEST_F(Listings, BeesReadTheScentOfThePassBefore) {
  auto& scent = sim.add<Layer<double>>("scent", Lattice{.width = 2, .height = 2});
  const Role bees = role;
  const Address bee = sim.launch(Bee{}, bees);
  sim.launch<Bee>(4, bees);
  sim.activate_parallel<Bee>(bees,
                             [&](Bee&, ParallelSelf& self) { Bee::visit(self, scent, {0, 0}); });
#include <listings/parallel_1.inc>
  sim.run(2);
  EXPECT_EQ(sim.get<Bee>(bee).smelt, 10);
  EXPECT_GT(sim.get<Bee>(bee).mood, 0);
}

struct Voter {
  bool yes = false;
  static constexpr auto fields = lockstep::fields();
#include <listings/parallel_3.inc>
};

TEST_F(Listings, TwoVotersSwapTheirViews) {
  auto& friends = sim.add<Network>("friends");
  const Address ann = sim.launch(Voter{.yes = true}, role);
  const Address bob = sim.launch(Voter{}, role);
  friends.connect(ann, bob);
  sim.activate_parallel<&Voter::next>(role, friends);
  sim.run(1);
  EXPECT_FALSE(sim.get<Voter>(ann).yes);
  EXPECT_TRUE(sim.get<Voter>(bob).yes);
}

#include <listings/procedures_1.inc>

TEST(Listing, AGuardGivesUpALongDrive) {
  Simulation sim;
  const Guard guard{sim.subject<int>("alarm"), Resource("car", 2)};
  sim.launch(guard);
  sim.run(100);
  sim.from_outside().signal(guard.alarm, 1000);
  sim.run(129);
  EXPECT_EQ(guard.cars.free(), 1);
  sim.run(131);
  EXPECT_EQ(guard.cars.free(), 2);
}

Procedure<> take_orders(Self self, Subject<int> order, std::function<void(Address, int)> handle) {
#include <listings/procedures_3.inc>
}

TEST_F(Listings, OneProcedureHandlesASignalForEachOfItsReceivers) {
  const auto alarm = sim.subject<int>("alarm");
  const Address first = self.address;
  const Address second = other.address;
  std::vector<std::pair<Address, int>> handled;
  self.spawn(take_orders(self, alarm, [&](Address to, int n) { handled.emplace_back(to, n); }));
  sim.run(1);
#include <listings/procedures_2.inc>
  sim.run(2);
  EXPECT_THAT(handled, ElementsAre(std::pair{first, 12}, std::pair{second, 12}));
}

struct Order {
  std::string name;
};

TEST_F(Listings, ANamedArgumentArrivesWhole) {
  std::string served;
  const auto serve = [&](Self self, Order order) -> Procedure<> {
    co_await self.sleep(1);
    served = std::move(order.name);
  };
  self.spawn([&]() -> Procedure<> {
#include <listings/procedures_4.inc>
  });
  sim.run(3);
  EXPECT_EQ(served, "a long name");
}

struct Market {
  double price = 0;
  static constexpr auto fields = lockstep::fields(field("price", &Market::price));
};

TEST_F(Listings, AGlobalHoldsItsValue) {
#include <listings/spaces_1.inc>
  EXPECT_DOUBLE_EQ(market->price, 10.1);
}

namespace maths {
#include <listings/task-agents_1.inc>
}

TEST_F(Listings, TwelveIsSquared) {
  maths::set_up(sim);
  Recording recording(sim, *this / "runs.db", {.model = "maths", .watchers = {"messages"}});
  sim.run(20);
  recording.close();
  EXPECT_EQ(sql("SELECT subject, payload FROM messages WHERE kind = 'answer'"),
            R"([["multiply", "144"], ["square", "144"]])"_json);
}

TEST_F(Listings, TheRunEndsWithItsLastPerson) {
  const Role people = role;
  sim.launch<Actor>(3, people);
  sim.activate([&](Simulation&) { sim.kill(people.players().front()); });
#include <listings/writing-a-model_1.inc>
  Recording recording(sim, *this / "runs.db", {.model = "m"});
  sim.run(20);
  recording.close();
  EXPECT_EQ(sql("SELECT value FROM metrics ORDER BY tick"), "[[3], [2], [1], [0]]"_json);
}

TEST_F(Listings, AnAgentLogs) {
  const int energy = 7;
  sim.log().level = LogLevel::debug;
  testing::internal::CaptureStderr();
#include <listings/writing-a-model_2.inc>
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "debug tick 0 agent 1: energy 7\n");
}

}  // namespace
}  // namespace manual
