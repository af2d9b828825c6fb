#include <cmath>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace {

struct Sheep {
  int energy = 0;
  std::string breed = "merino";
  static constexpr auto fields =
      lockstep::fields(field("energy", &Sheep::energy), field("breed", &Sheep::breed));
};

class Wolf {
 public:
  explicit Wolf(double fat) : fat_(fat) {}
  [[nodiscard]] double energy() const { return 2 * fat_; }
  static constexpr auto fields = lockstep::fields(field("energy", &Wolf::energy));

 private:
  double fat_;
};

struct Probing : testing::Test {
  Simulation sim;
  Role animals = sim.role("field", "animal");

  void SetUp() override {
    sim.launch(Sheep{1}, animals);
    sim.launch(Wolf(1.25), animals);
    sim.launch(support::Actor{}, animals);
    sim.launch(Sheep{4}, animals);
  }
};

TEST_F(Probing, ANumericProbeSpansMembersGettersAndTypes) {
  const NumericProbe energy(animals, "energy");
  EXPECT_THAT((std::array{energy.min(), energy.max(), energy.mean(), energy.sd(), energy.sum()}),
              ElementsAre(1, 4, 2.5, 1.5, 7.5));
  EXPECT_EQ(energy.count(), 3);
  EXPECT_EQ(energy.size(), 4);
}

TEST_F(Probing, AFieldThatATypeLacksIsNull) {
  const Column breeds = FieldProbe(animals, "breed").values();
  ASSERT_EQ(breeds.size(), 4);
  EXPECT_TRUE(breeds.is_null(1) && breeds.is_null(2));
  EXPECT_EQ(breeds.text_at(3), "merino");
}

TEST_F(Probing, AFieldThatNoTypeDeclaresIsRefusedBeforeTheRun) {
  const NumericProbe misspelt(animals, "enrgy");
  EXPECT_THAT(error_of<InputError>([&] { sim.start(); }), HasSubstr("did you mean 'energy'?"));
}

TEST_F(Probing, ValuesAreNeverCoerced) {
  EXPECT_THAT(error_of([&] { return FieldProbe(animals, "energy").values(); }),
              HasSubstr("Wolf.energy is of type real"));
  sim.start();
  EXPECT_THAT(error_of([&] { return NumericProbe(animals, "breed"); }), HasSubstr("not a number"));
}

TEST_F(Probing, AFrozenProbeChangesWhenItsWatcherUpdates) {
  Watcher watcher;
  const auto& frozen = watcher.add(NumericProbe(animals, "energy", true));
  const auto& following = watcher.add(NumericProbe(animals, "energy"));
  sim.launch(Sheep{10}, animals);
  EXPECT_EQ(frozen.max(), 4);
  EXPECT_EQ(following.max(), 10);
  watcher.update();
  EXPECT_EQ(frozen.max(), 10);
}

TEST_F(Probing, AUsersProbeReadsWholeAgents) {
  struct Fittest : Probe {
    using Probe::Probe;
    [[nodiscard]] Address find() const {
      std::pair<int, Address> best;
      for_each<Sheep>([&](const Sheep& sheep, Address address) {
        best = std::max(best, {sheep.energy, address});
      });
      return best.second;
    }
  };
  EXPECT_EQ(Fittest(animals).find(), Address{4});
}

TEST_F(Probing, AgentsAreCountedAndChangedByType) {
  const Probe probe(animals);
  const auto is_fat = [](const Sheep& sheep) { return sheep.energy > 2; };
  EXPECT_EQ(probe.count_if<Sheep>(is_fat), 1);
  sim.get<Sheep>({1}).energy = 3;
  EXPECT_EQ(probe.count_if<Sheep>(is_fat), 2);
  EXPECT_EQ(error_of([&] { sim.get<Sheep>({2}); }), "agent 2 is not a Sheep");
  sim.kill({1});
  EXPECT_EQ(error_of([&] { sim.get<Sheep>({1}); }), "agent 1 is not alive");
}

struct Bleat {};

struct Eavesdropper : Watcher, MessageListener {
  std::function<void()> hear;
  void on_send(const MessageView& /*message*/) override { hear(); }
};

TEST_F(Probing, AListenerHearsWithinItsWindowAndIsBlamedForItsFault) {
  sim.activate([](Simulation& sim) { sim.from_outside().send(Address{1}, Bleat{}); });
  std::vector<Tick> heard;
  sim.watch(Eavesdropper{}, {.from = 2, .to = 4}).hear = [&] { heard.push_back(sim.now()); };
  sim.watch(Eavesdropper{}, {.from = 7}).hear = [] { throw std::runtime_error("deafened"); };
  EXPECT_THAT(error_of([&] { sim.run(); }),
              testing::ContainsRegex("tick 7.*Eavesdropper.*deafened"));
  EXPECT_THAT(heard, ElementsAre(2, 3, 4));
}

}  // namespace
}  // namespace lockstep::detail
