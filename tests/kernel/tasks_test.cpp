#include <cmath>
#include <support/actor.hpp>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace {

struct Clerk : TaskAgent {
  std::function<void(Clerk&)> training{};
  static constexpr auto fields = lockstep::fields();

  void activate() {
    if (training) training(*this);
  }
};

// A skill whose start a test supplies, and which notes what its other parts see.
struct Scripted {
  std::function<void(Task&)> opening;
  std::vector<std::string>* notes;
  int sum = 0;

  void start(Task& task) const { opening(task); }

  void on_answer(const Task& task, const Reply& reply) {
    sum += reply.value.as<int>();
    note(task, fmt::format("answer {} from {}", reply.subtask.tag, reply.subtask.agent.id));
  }

  void on_timeout(const Task& task, const Subtask& subtask) const {
    note(task, fmt::format("timeout {}", subtask.tag));
  }

  int finish(const Task& task) const {
    note(task, fmt::format("sum {}", sum));
    return sum;
  }

  void note(const Task& task, const std::string& what) const {
    notes->push_back(fmt::format("{}: {}", task.self.now(), what));
  }
};

struct Memo {
  int number = 0;
  static constexpr auto fields = lockstep::fields(field("number", &Memo::number));
};

struct Tasks : testing::Test {
  Simulation sim{1};
  Role helpers = sim.role("office", "helper");
  Skill<Nothing, int> lead = sim.skill<Nothing, int>("lead");
  Skill<int, int> nap = sim.skill<int, int>("nap");  // Takes that long, and answers with it.
  std::vector<std::string> notes;

  Address helper(const std::function<void(Clerk&)>& more = {}) {
    const auto training = [=, this](Clerk& clerk) {
      clerk.learn(nap, [](Task& task, int cycles) {
        task.set_duration(cycles);
        return cycles;
      });
      if (more) more(clerk);
    };
    return sim.launch(Clerk{{}, training}, helpers);
  }

  Address bidder(double cost, Tick duration = 1) {
    return helper([=, this](Clerk& clerk) {
      clerk.bid(nap, [=](Task&) { return cost; }, duration);
      clerk.on<NotAwarded>([this](const Self& self, const auto&) {
        notes.push_back(fmt::format("{} lost", self.address.id));
      });
    });
  }

  // Is asked to lead in cycle 0.
  Address leader(std::function<void(Task&)> opening) {
    Clerk clerk;
    clerk.learn(lead, Scripted{std::move(opening), &notes});
    const Address address = sim.launch("boss", std::move(clerk));
    sim.request(0, address, lead);
    return address;
  }

  [[nodiscard]] TaskState state(Address agent) const { return sim.peek<Clerk>(agent)->state(); }
};

TEST_F(Tasks, AnAgentWaitsThenIsBusyThenIdle) {
  const Address first = helper();
  const Address boss = leader([&](Task& task) { task.ask(first, nap, 2); });
  std::string states;
  std::vector<std::int64_t> pending;
  while (sim.step()) {
    states += name_of(state(boss)).front();
    pending.push_back(sim.part<TaskScheduler>()->pending());
  }
  EXPECT_EQ(states, "wwwbi");
  EXPECT_THAT(pending, ElementsAre(1, 1, 1, 0, 0));
  EXPECT_EQ(FieldProbe(helpers, "state").values().text, "idle");
}

TEST_F(Tasks, EachTaskHasAFreshEnvironment) {
  const Address first = helper();
  sim.request(0, leader([&](Task& task) { task.ask(first, nap, 2); }), lead);
  sim.run();
  EXPECT_THAT(notes,
              ElementsAre("3: answer 0 from 1", "3: sum 2", "7: answer 0 from 1", "7: sum 2"));
}

TEST_F(Tasks, AnAnswerOnTheDeadlineWinsAndALaterOneIsDiscarded) {
  std::vector<Address> three{helper(), helper(), helper()};
  const Address boss = leader([&](Task& task) {
    task.ask(three[0], nap, 3, {.timeout = 3, .tag = 1});
    task.ask(three[1], nap, 3, {.timeout = 3, .tag = 2});  // Arrives in time, though taken later.
    task.ask(three[2], nap, 4, {.timeout = 3, .tag = 3});
  });
  sim.run(6);
  EXPECT_THAT(notes,
              ElementsAre("4: answer 1 from 1", "4: timeout 3", "5: answer 2 from 2", "5: sum 6"));
  EXPECT_EQ(sim.world().post.unread(sim.world().population.find(boss)), 0);
}

TEST_F(Tasks, ATimeoutThatIsNotNeededKeepsNothingAlive) {
  const Address first = helper();
  leader([&](Task& task) { task.ask(first, nap, 1, {.timeout = 1'000'000}); });
  EXPECT_EQ(sim.run(), 4);
}

TEST_F(Tasks, ASubtaskCanGoToARole) {
  helper();
  helper();
  leader([&](Task& task) {
    EXPECT_EQ(task.ask(sim.role("office", "nobody"), nap, 1).outcome, Outcome::no_such_role);
    for (int i = 0; i < 20; ++i) task.ask(helpers, nap, 1);
    EXPECT_EQ(task.outstanding(), 20);
  });
  sim.run();
  EXPECT_THAT(notes, testing::IsSupersetOf(
                         {HasSubstr("from 1"), HasSubstr("from 2"), HasSubstr("sum 20")}));
}

TEST_F(Tasks, AContractGoesToTheLowestBidThatIsInTime) {
  bidder(5);
  bidder(3);
  bidder(HUGE_VAL);
  bidder(1, 10);
  leader([&](Task& task) { task.contract(helpers, nap, 2, {.timeout = 4, .tag = 7}); });
  sim.run();
  EXPECT_THAT(notes, ElementsAre("1 lost", "3 lost", "8: answer 7 from 2", "8: sum 2", "4 lost"));
}

TEST_F(Tasks, AContractWithoutBidsTimesOut) {
  bidder(HUGE_VAL);
  leader([&](Task& task) { task.contract(helpers, nap, 2, {.tag = 7}); });
  sim.run();
  EXPECT_THAT(notes, ElementsAre("2: timeout 7", "2: sum 0", "1 lost"));
}

TEST_F(Tasks, AnIdleAgentTakesOneMessageOfAnyTypeEachCycle) {
  struct Junk {};
  const Address first = helper([&](Clerk& clerk) {
    clerk.on<Memo>([&](const Self& self, const Message<Memo>& memo) {
      notes.push_back(fmt::format("{}: memo {}", self.now(), memo.payload.number));
    });
  });
  Self world = sim.from_outside();
  world.send(first, Memo{1});
  world.send(first, Junk{});
  world.ask(first, nap, 3);
  world.send(first, Memo{2});
  EXPECT_EQ(sim.run(), 7);
  EXPECT_THAT(notes, ElementsAre("1: memo 1", "6: memo 2"));
}

TEST_F(Tasks, SteppedAgentsAskAndAnswer) {
  const Role stepped = sim.role("office", "stepped");
  const Address server =
      sim.launch(support::Actor{[&](Self& self) {
                   if (const auto request = self.receive<Request>())
                     self.answer(*request, nap, 10 * request->payload.arguments(nap));
                 }},
                 stepped);
  const Address boss = leader([&](Task& task) { task.ask(server, nap, 4); });
  int result = 0;
  sim.launch(support::Actor{[&](Self& self) {
               if (self.now() == 0) self.ask(boss, lead);
               if (const auto answer = self.receive<Answer>())
                 result = answer->payload.result(lead);
             }},
             stepped);
  sim.activate<&support::Actor::act>(stepped);
  sim.run(10);
  EXPECT_EQ(result, 40);
}

TEST_F(Tasks, AMissingSkillIsFatal) {
  sim.request(3, leader([](Task&) {}), nap, 1);
  EXPECT_THAT(
      error_of<RunError>([&] { sim.run(); }),
      HasSubstr("agent 1 (Clerk): boss lacks the skill 'nap', which it was asked for in cycle 3"));
}

TEST_F(Tasks, WaitingForTheDeadIsADeadlock) {
  const Address first = helper();
  leader([&](Task& task) {
    task.ask(first, nap, 1);
    sim.kill(first);
  });
  EXPECT_EQ(error_of<Deadlock>([&] { sim.run(2); }),
            "deadlock after cycle 1:\n  boss (agent 2), doing 'lead', waits for agent 1 (dead) to "
            "answer 'nap'");
}

TEST_F(Tasks, AnAgentThatDiesLeavesNoPendingTaskAndFreesItsHelper) {
  const Address first = helper();
  leader([&](Task& task) {
    task.ask(first, nap, 5, {.timeout = 100});
    task.self.die();
  });
  EXPECT_EQ(sim.run(), 7);
  EXPECT_EQ(state(first), TaskState::idle);
  EXPECT_THAT(notes, IsEmpty());
}

TEST_F(Tasks, CostFollowsEventsAndNotCycles) {
  sim.request(1'000'000'000, helper(), nap, 1'000'000'000);
  int steps = 0;
  while (sim.step()) ++steps;
  EXPECT_EQ(sim.now(), 2'000'000'001);
  EXPECT_EQ(steps, 4);
}

TEST_F(Tasks, ArgumentsAndResultsOfAnySizeKeepTheirTypes) {
  using Words = std::vector<std::string>;
  const auto join = sim.skill<Words, std::string>("join");
  const Address joiner = helper([&](Clerk& clerk) {
    clerk.learn(join, [](Task&, const Words& words) { return words.at(0) + words.at(1); });
  });
  const Role stepped = sim.role("office", "stepped");
  sim.launch(support::Actor{[&](Self& self) {
               if (self.now() == 0) self.ask(joiner, join, {"a long first word, ", "and a second"});
               const auto answer = self.receive<Answer>();
               if (!answer) return;
               notes.push_back(answer->payload.result(join));
               notes.push_back(error_of([&] { return answer->payload.result(nap); }));
             }},
             stepped);
  sim.activate<&support::Actor::act>(stepped);
  sim.run(4);
  EXPECT_THAT(notes, ElementsAre("a long first word, and a second",
                                 "this is for the skill 'join', not 'nap'"));
}

TEST_F(Tasks, MistakesAreNamed) {
  EXPECT_THAT(error_of([&] { sim.skill<double>("nap"); }), HasSubstr("other types"));
  EXPECT_THAT(error_of([&] { Clerk().learn(lead, [](Task&) { return 0; }, 0); }),
              HasSubstr("at least 1"));
  sim.request(0, helper(), nap, 0);
  EXPECT_THAT(error_of([&] { sim.run(); }), HasSubstr("duration must be at least 1, not 0"));
}

}  // namespace
}  // namespace lockstep::detail
