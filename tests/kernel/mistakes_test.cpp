// Natural mistakes with agents, activators and spaces. Each does what was meant, or fails by name.
#include <lockstep/spaces.hpp>
#include <numeric>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace {

using namespace lockstep;

enum class Mood : std::uint8_t { calm, cross };
constexpr auto enum_names(Mood /*tag*/) { return std::array{"calm", "cross"}; }

struct Mistakes : testing::Test {
  struct Pet {
    Mood mood = Mood::calm;
    static constexpr auto fields = lockstep::fields(field("mood", &Pet::mood));
  };
  struct Stone {};
  struct Letter {};

  support::Stage stage;
  Simulation& sim = stage.sim;
  Role role = sim.role("home", "pet");
};

struct GenericHooks {
  int* calls;
  void activate(auto& /*self*/) { *calls += 1; }
  void end(Self& /*self*/) { *calls += 10; }
  void end(int /*unrelated*/) { *calls += 100; }
};

TEST_F(Mistakes, GenericAndOverloadedHooksRun) {
  int calls = 0;
  sim.kill(sim.launch(GenericHooks{&calls}));
  EXPECT_EQ(calls, 11);
}

TEST_F(Mistakes, MembersThatOnlyShareAHooksNameAreLeftAlone) {
  struct Trip {
    std::function<void(Self&)> activate;
    Tick end = 5;
    [[nodiscard]] bool ended() const { return end == 0; }
  };
  bool called = false;
  EXPECT_EQ(sim.kill(sim.launch(Trip{[&](Self&) { called = true; }})), Outcome::ok);
  EXPECT_FALSE(called);
}

TEST_F(Mistakes, AnAgentWhoseHookThrowsIsGone) {
  struct Frail {
    bool at_birth;
    int* ends;
    void activate(Self& self) const {
      self.enrol(self.sim.role("home", "guest"));
      if (at_birth) throw std::runtime_error("stillborn");
    }
    void end() const { throw std::runtime_error(std::to_string(++*ends)); }
  };
  int ends = 0;
  EXPECT_THAT(error_of([&] { sim.launch(Frail{true, &ends}, role); }), HasSubstr("stillborn"));
  EXPECT_EQ(ends, 0);
  const Address second = sim.launch(Frail{false, &ends}, role);
  EXPECT_THAT(error_of([&] { sim.kill(second); }), HasSubstr("(Frail): 1"));
  EXPECT_FALSE(sim.alive({1}) || sim.alive(second) || role.group().exists());
}

TEST_F(Mistakes, AMethodThatNoPlayerCanHaveIsAnError) {
  sim.launch(Stone{}, role);
  sim.activate("step", role);
  EXPECT_THAT(error_of([&] { sim.step(); }),
              HasSubstr("no player of the role 'pet' can be asked to 'step'"));
}

TEST_F(Mistakes, AnEventInATickThatHasBegunIsAnError) {
  sim.activate(
      [](Simulation& sim) {
        sim.activate([](Simulation&) {}, {.from = sim.now(), .to = sim.now()});
      },
      {.from = 4, .to = 4});
  EXPECT_THAT(error_of([&] { sim.run(9); }), HasSubstr("an event at tick 4 would never happen"));
}

TEST_F(Mistakes, AnEventMayFallInTheTickThatIsAboutToBegin) {
  std::vector<Tick> ran;
  sim.after_tick([&](Simulation& sim) {
    sim.activate([&](Simulation& sim) { ran.push_back(sim.now()); },
                 {.from = sim.now(), .to = sim.now()});
  });
  sim.run(3);
  EXPECT_THAT(ran, ElementsAre(0, 1, 2));
}

TEST_F(Mistakes, AProbeSkipsThoseWhomItsVisitorHasKilled) {
  sim.launch<Pet>(3, role);
  std::vector<std::int64_t> seen;
  Probe(role).for_each<Pet>([&](const Pet&, Address address) {
    seen.push_back(address.id);
    sim.kill({2});
  });
  EXPECT_THAT(seen, ElementsAre(1, 3));
}

TEST_F(Mistakes, AnEnumValueWithoutANameIsRecordedAsItsNumber) {
  sim.launch(Pet{Mood::cross}, role);
  sim.launch(Pet{Mood{7}}, role);
  const Column moods = FieldProbe(role, "mood").values();
  EXPECT_EQ(moods.text_at(0), "cross");
  EXPECT_EQ(moods.text_at(1), "7");
}

TEST_F(Mistakes, ArgumentsOutOfRangeAreErrors) {
  EXPECT_THAT(error_of([&] { sim.random().bernoulli(std::nan("")); }), HasSubstr("NaN"));
  EXPECT_THAT(error_of([&] { sim.from_outside().random.below(-1); }), HasSubstr("among no values"));
  sim.launch(Pet{}, role);
  EXPECT_EQ(sim.from_outside().random.pick(role.players()), Address{1});
  EXPECT_THAT(error_of([&] { sim.add<Network>("net").connect(Address{1}, Address{9}); }),
              HasSubstr("agent 9"));
  EXPECT_THAT(error_of([&] { return role.player(1); }), HasSubstr("no player of that rank"));
}

TEST_F(Mistakes, RemarksNameUnreadMailUnplayedRolesAndUnreachablePlayers) {
  Self reader = stage.launch();
  const Address pet = sim.launch(Pet{}, role);
  sim.launch(Stone{}, role);
  sim.role("home", "pets");
  for (const Address to : {pet, pet, reader.address, reader.address}) reader.send(to, Letter{});
  sim.run(2);
  reader.receive<Letter>();
  EXPECT_EQ(Probe(role).size(), 1);
  EXPECT_THAT(
      sim.remarks(),
      ElementsAre(HasSubstr("Stone played the role 'pet' in 'home', but declares no `fields`"),
                  "Nobody played the role 'pets' in 'home'.",
                  "No Pet ever read a message of the type Letter; unread: 2."));
}

TEST_F(Mistakes, ASpanOfALayerOutlastsDiffusion) {
  auto& layer = sim.add<Layer<double>>("layer", {.width = 4, .height = 4, .torus = true});
  const std::span<double> values = layer.values();
  for (int i = 0; i < 10; ++i) {
    values[0] += 1;
    layer.diffuse(0.5);
  }
  EXPECT_NEAR(std::accumulate(layer.values().begin(), layer.values().end(), 0.0), 10, 1e-12);
}

TEST_F(Mistakes, NeighboursCannotBeReadAfterTheirEdgesChange) {
  auto& net = sim.add<Network>("net");
  const Address hub = sim.launch(Pet{});
  for (int i = 0; i < 10; ++i) net.connect(hub, sim.launch(Pet{}));

  // Other agents' edges may change, and so may weights.
  for (const auto link : net.neighbours(hub)) {
    net.connect(link.address, sim.launch(Pet{}));
    net.connect(hub, link.address, 2);
  }
  EXPECT_EQ(net.neighbours(hub)[9].weight, 2);
  EXPECT_EQ(
      std::ranges::find(net.neighbours(hub), Address{3}, &Network::Neighbour::address)->weight, 2);
  const std::span<const Network::Neighbour> span = net.neighbours(hub);
  EXPECT_EQ(span.size(), 10);

  const auto each = [&](auto change) {
    return error_of([&] {
      for (const auto link : net.neighbours(hub)) change(link.address);
    });
  };
  EXPECT_THAT(each([&](Address other) { net.disconnect(hub, other); }), HasSubstr("copy them"));
  EXPECT_THAT(each([&](Address other) { sim.kill(other); }), HasSubstr("copy them"));
}

TEST_F(Mistakes, AnAgentWithoutEdgesHasTheDegreeZero) {
  auto& net = sim.add<Network>("net");
  sim.launch<Pet>(3, role);
  net.connect(Address{1}, Address{2});
  EXPECT_DOUBLE_EQ(NumericProbe(role, "degree").mean(), 2.0 / 3);
}

TEST_F(Mistakes, ARadiusTakesInWhatDistanceSaysIsThatFar) {
  auto& plane = sim.add<Plane>("plane", {.width = 100, .height = 100});
  const Address a = sim.launch(Pet{});
  const Address b = sim.launch(Pet{});
  const auto found_within = [&](double radius) {
    int found = 0;
    plane.for_each_neighbour(a, radius, [&](auto) { ++found; });
    return found;
  };
  for (int i = 0; i < 2000; ++i) {
    plane.place(a, plane.random_point(sim.random()));
    plane.place(b, plane.random_point(sim.random()));
    const double distance = plane.distance(plane.position(a), plane.position(b));
    ASSERT_EQ(found_within(distance), 1);
    ASSERT_EQ(found_within(std::nextafter(distance, 0)), 0);
  }
}

TEST_F(Mistakes, APointBeyondABoundedPlaneIsNotTakenForItsEdge) {
  auto& plane = sim.add<Plane>("plane", {.width = 100, .height = 100});
  const Address pet = sim.launch(Pet{});
  EXPECT_THAT(error_of([&] { plane.place(pet, {-73.9, 40.7}); }), HasSubstr("(-73.9, 40.7)"));
  plane.place(pet, {100, 40});
  plane.move_by(pet, {-500, 0});
  EXPECT_EQ(plane.position(pet), (Vec2{0, 40}));

  EXPECT_EQ(plane.distance({-70, 40}, {10, 40}), 80);
  std::vector<double> found;
  for (const double radius : {69.0, 70.0})
    plane.for_each_near({-70, 40}, radius,
                        [&](auto neighbour) { found.push_back(neighbour.offset.x); });
  EXPECT_THAT(found, ElementsAre(70));
}

TEST_F(Mistakes, AnAgentThatIsRefusedIsLeftAsItWas) {
  Self founder = stage.launch();
  Self member = stage.launch();
  Self stranger = stage.launch();
  const Group home = role.group();
  founder.found(home, [](const RoleRequest&) { return false; });
  member.join(home);
  EXPECT_EQ(member.enrol(role), Outcome::access_denied);
  EXPECT_EQ(stranger.enrol(role), Outcome::access_denied);
  EXPECT_THAT(error_of([&] { sim.launch(Pet{}, role); }), HasSubstr("denies the role"));
  EXPECT_THAT(home.members().players(), ElementsAre(founder.address, member.address));
}

TEST_F(Mistakes, AnAgentThatWasLaunchedIntoAGroupCanStillFoundIt) {
  Self founder = stage.launch(role);
  EXPECT_EQ(founder.found(role.group()), Outcome::group_exists);
  EXPECT_EQ(founder.found(role.group(), [](const RoleRequest&) { return false; }, {.closed = true}),
            Outcome::ok);
  EXPECT_EQ(stage.launch().join(role.group()), Outcome::access_denied);
}

TEST_F(Mistakes, AnActivatorThatRanNobodyIsRemarkedOn) {
  const auto remarks_with = [](Schedule schedule) {
    support::Stage stage;
    const Role pets = stage.sim.role<Pet>();
    stage.sim.activate<Pet>(pets, schedule, [](Pet&) {});
    stage.sim.launch(Pet{}, pets);
    stage.sim.run(9);
    return stage.sim.remarks();
  };
  EXPECT_THAT(remarks_with({}), IsEmpty());
  EXPECT_THAT(remarks_with({.from = 5, .to = 2}), ElementsAre(HasSubstr("is after its `to`")));
  EXPECT_THAT(remarks_with({.frozen = true}), ElementsAre(HasSubstr("it is `frozen`")));
  EXPECT_THAT(remarks_with({.observing = true}), ElementsAre(HasSubstr("runs only watchers")));
}

TEST_F(Mistakes, AClosedGroupsGatekeeperSeesRequestsToJoin) {
  Self founder = stage.launch();
  Self guest = stage.launch();
  const Group home = role.group();
  founder.found(home,
                [=](const RoleRequest& request) {
                  return request.role != home.members() || request.credentials == "key";
                },
                {.closed = true});
  EXPECT_EQ(guest.join(home), Outcome::access_denied);
  EXPECT_EQ(guest.enrol(role), Outcome::access_denied);
  EXPECT_EQ(guest.enrol(role, "key"), Outcome::ok);
  EXPECT_EQ(guest.join(home), Outcome::already_a_member);
  guest.leave(home);
  EXPECT_EQ(guest.join(home, "key"), Outcome::ok);

  founder.die();
  guest.die();
  EXPECT_EQ(stage.launch().enrol(role), Outcome::ok);
  EXPECT_EQ(stage.launch().join(home), Outcome::ok);
}

}  // namespace
