#include <support/actor.hpp>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace {

using enum Outcome;

struct Organising : testing::Test, support::Stage {
  Group club = sim.group("club");
  Role chair = sim.role("club", "chair");
  Role guest = sim.role("club", "guest");
  Self ann = launch();
  Self bob = launch();
  Self cy = launch();
};

TEST_F(Organising, EachRefusalHasItsOwnResult) {
  EXPECT_EQ(ann.join(club), no_such_group);
  EXPECT_EQ(ann.request(chair), no_such_group);
  EXPECT_EQ(ann.leave(chair), no_such_group);
  EXPECT_EQ(ann.found(club), ok);
  EXPECT_EQ(bob.found(club), group_exists);
  EXPECT_EQ(ann.join(club), already_a_member);
  EXPECT_EQ(bob.request(chair), not_a_member);
  EXPECT_EQ(bob.leave(club), not_a_member);
  EXPECT_EQ(ann.leave(chair), no_such_role);
  EXPECT_EQ(ann.request(chair), ok);
  EXPECT_EQ(ann.request(chair), role_already_held);
  EXPECT_EQ(bob.join(club), ok);
  EXPECT_EQ(bob.leave(chair), role_not_held);
  cy.die();
  EXPECT_EQ(cy.join(club), dead_address);
  EXPECT_EQ(sim.kill(cy.address), dead_address);
}

TEST_F(Organising, TheLowestIdSucceedsAManagerWhoLeaves) {
  cy.found(club);
  bob.join(club);
  EXPECT_EQ(club.manager(), cy.address);
  cy.leave(club);
  ann.join(club);
  cy.join(club);
  EXPECT_EQ(club.manager(), bob.address);
  bob.die();
  EXPECT_EQ(club.manager(), ann.address);
}

TEST_F(Organising, AnEmptyRoleOrGroupDisappears) {
  ann.enrol(chair);
  ann.enrol(guest);
  bob.enrol(guest);
  EXPECT_EQ(ann.leave(club), ok);
  EXPECT_THAT(club.roles(), ElementsAre(guest));
  EXPECT_THAT(guest.players(), ElementsAre(bob.address));
  bob.leave(guest);
  EXPECT_TRUE(club.exists());
  bob.die();
  EXPECT_FALSE(club.exists());
  EXPECT_EQ(cy.found(club), ok);
}

TEST_F(Organising, AGatekeeperSeesEveryRequestAndEndsWithItsGroup) {
  std::vector<Address> asked;
  ann.found(club, [&](const RoleRequest& request) {
    asked.push_back(request.agent);
    return request.role == guest || request.credentials == "secret";
  });
  EXPECT_EQ(ann.request(chair), access_denied);
  EXPECT_EQ(bob.enrol(guest), ok);
  EXPECT_EQ(bob.request(chair, "secret"), ok);
  EXPECT_THAT(asked, ElementsAre(ann.address, bob.address, bob.address));
  ann.die();
  bob.die();
  EXPECT_EQ(cy.enrol(chair), ok);
}

TEST_F(Organising, LaunchingIntoARoleThatIsDeniedIsAnError) {
  ann.found(club, [](const RoleRequest&) { return false; });
  EXPECT_THAT(error_of([&] { launch(chair); }), HasSubstr("gatekeeper of 'club' denies"));
}

TEST_F(Organising, AGatekeeperMayKillTheApplicant) {
  ann.found(club, [&](const RoleRequest& request) { return sim.kill(request.agent) == ok; });
  EXPECT_EQ(ann.request(chair), dead_address);
  EXPECT_FALSE(chair.exists());
}

TEST_F(Organising, TheModelCannotSeeAWatcher) {
  const Address watcher = sim.launch(Watcher{}, guest);
  EXPECT_LT(watcher, outside);
  EXPECT_FALSE(club.exists());
  EXPECT_EQ(sim.kill(watcher), dead_address);
  EXPECT_EQ(launch(guest).address, Address{4});
  EXPECT_EQ(club.manager(), Address{4});
  EXPECT_THAT(guest.players(), ElementsAre(Address{4}));
}

}  // namespace
}  // namespace lockstep::detail
