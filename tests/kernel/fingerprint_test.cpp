#include <cmath>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace {

struct Microbe {
  double level = 1;
  std::vector<std::string> words{"ab", "c"};
  static constexpr auto fields =
      lockstep::fields(field("level", &Microbe::level), field("words", &Microbe::words));
};

struct Ping {
  int strength = 0;
  static constexpr auto fields = lockstep::fields(field("strength", &Ping::strength));
};

using Change = std::function<void(support::Stage&)>;

Digest digest_after(const Change& change) {
  support::Stage stage;
  stage.launch(stage.sim.role("g", "r"));
  change(stage);
  stage.sim.run(5);
  return stage.sim.digest();
}

std::vector<std::string> differing_parts(const Change& a, const Change& b) {
  const Digest first = digest_after(a);
  const Digest second = digest_after(b);
  std::vector<std::string> names;
  for (const Digest::Part& part : second.parts) {
    if (std::ranges::count(first.parts, part) == 0) names.push_back(part.name);
  }
  EXPECT_EQ(first.hash == second.hash, names.empty());
  return names;
}

Change cell(const Microbe& state) {
  return [state](support::Stage& stage) { stage.sim.launch(state); };
}

TEST(Digest, PlacesADifferenceInState) {
  EXPECT_THAT(differing_parts(cell({}), cell({std::nextafter(1.0, 2.0)})),
              ElementsAre("Microbe.level"));
  EXPECT_THAT(differing_parts(cell({}), cell({1, {"a", "bc"}})), ElementsAre("Microbe.words"));
  EXPECT_THAT(differing_parts(cell({NAN}), cell({-NAN})), IsEmpty());
}

TEST(Digest, RemembersEventsThatLeaveNoState) {
  const Change nothing = [](auto&) {};
  const auto ping = [](int strength, Tick delay) -> Change {
    return [=](support::Stage& stage) {
      stage.sim.from_outside().send(Address{1}, Ping{strength}, delay);
    };
  };
  const Change visit = [](support::Stage& stage) {
    stage.as({1}).enrol(stage.sim.role("g", "other"));
    stage.as({1}).leave(stage.sim.role("g", "other"));
  };
  EXPECT_THAT(differing_parts(ping(1, 1), ping(2, 1)), ElementsAre("message:Ping"));
  EXPECT_THAT(differing_parts(ping(1, 1), ping(1, 2)), ElementsAre("message:Ping"));
  EXPECT_THAT(differing_parts(nothing, visit), ElementsAre("event:roles"));
  EXPECT_THAT(differing_parts(nothing, [](auto& stage) { stage.launch().die(); }),
              ElementsAre("event:births", "event:deaths"));
  EXPECT_THAT(differing_parts(nothing, [](auto& stage) { stage.sim.report("m", 1); }),
              ElementsAre("event:metrics"));
}

TEST(Digest, IsNotChangedByAskingForIt) {
  const auto chatter = [](bool ask) -> Change {
    return [ask](support::Stage& stage) {
      for (int i = 0; i < 1000; ++i) {
        stage.as({1}).send(Address{1}, Ping{i});
        if (ask && i % 37 == 0) std::ignore = stage.sim.digest();
      }
    };
  };
  EXPECT_EQ(digest_after(chatter(true)), digest_after(chatter(false)));
}

}  // namespace
}  // namespace lockstep::detail
