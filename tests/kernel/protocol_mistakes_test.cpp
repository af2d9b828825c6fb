// Natural mistakes with task agents and procedures. Each does what was meant, or fails by name.
#include <support/procedures.hpp>

namespace {

using namespace lockstep;

struct Memo {
  int number = 0;
  static constexpr auto fields = lockstep::fields(field("number", &Memo::number));
};

struct Protocols : support::ProcedureTest {
  Skill<int, int> square = sim.skill<int, int>("square");
  Skill<> job = sim.skill("job");
  Role workers = sim.role("shop", "worker");

  Address squarer(Tick duration) {
    TaskAgent worker;
    worker.learn(square, [](Task&, int n) { return n * n; }, duration);
    return sim.launch(std::move(worker));
  }

  Address dead_squarer() {
    const Address worker = squarer(1);
    sim.kill(worker);
    return worker;
  }

  void kill_at(Address agent, Tick tick) {
    sim.activate([=](Simulation& sim) { sim.kill(agent); }, {.from = tick, .to = tick});
  }

  void order(const auto& code) {
    TaskAgent boss;
    boss.learn(job, code);
    sim.request(3, sim.launch(std::move(boss)), job);
  }

  std::string failure() {
    return error_of<RunError>([&] { sim.run(50); });
  }
};

struct Fates final : Watcher, MessageListener {
  std::vector<Fate> of_answers;
  void on_arrival(const MessageView& message, Fate fate) override {
    if (message.kind == "answer") of_answers.push_back(fate);
  }
};

TEST_F(Protocols, AKilledWorkersAnswerDiesWithIt) {
  const Fates& fates = sim.watch(Fates{});
  // The request arrives at tick 1, so the answer does at 11.
  for (const Tick death : {1, 10, 11}) {
    const Address worker = squarer(10);
    kill_at(worker, death);
    self.spawn([=, this]() -> Procedure<> {
      note((co_await self.call(worker, square, 4, 20)).value_or(-1));
    });
  }
  sim.run();
  EXPECT_THAT(notes, ElementsAre("11: 16", "20: -1", "20: -1"));
  EXPECT_THAT(fates.of_answers, ElementsAre(Fate::dropped, Fate::dropped, Fate::delivered));
}

struct Scripted {
  std::function<void(Task&)> begin;
  std::function<void(Task&, const Subtask&)> retry;
  std::function<void()> done;

  void start(Task& task) const { begin(task); }
  void on_timeout(Task& task, const Subtask& subtask) const { retry(task, subtask); }
  void finish(Task& /*task*/) const { done(); }
};

TEST_F(Protocols, ASubtaskThatCannotBeSentTimesOutAtOnce) {
  const Address dead = dead_squarer();
  order(Scripted{[&](Task& task) {
                   task.ask(dead, square, 1, {.tag = 1});
                   task.ask(workers, square, 1, {.tag = 2});
                   task.contract(workers, square, 1, {.tag = 3});
                 },
                 [&](Task&, const Subtask& subtask) {
                   note(fmt::format("{} to {}", subtask.tag, subtask.agent.id));
                 },
                 [&] { note("done"); }});
  sim.run();
  EXPECT_THAT(notes, ElementsAre("3: 1 to 2", "3: 2 to 0", "3: 3 to 0", "3: done"));
}

TEST_F(Protocols, AFailoverTakesNoTimeAndARetryTakesACycle) {
  const std::array dead{dead_squarer(), dead_squarer()};
  std::size_t tries = 0;
  const auto next = [&](Task& task) {
    note(++tries);
    if (tries < 5) task.ask(dead.at(tries == 1 ? 0 : 1), square, 1);
  };
  order(Scripted{next, [&](Task& task, const Subtask&) { next(task); }, [&] { note("done"); }});
  sim.run();
  EXPECT_THAT(notes, ElementsAre("3: 1", "3: 2", "3: 3", "4: 4", "5: 5", "5: done"));
}

TEST_F(Protocols, ASkillThatLooksAtARefusalDealsWithItItself) {
  const Address dead = dead_squarer();
  order(Scripted{[&](Task& task) {
                   if (!task.ask(dead, square, 1)) note("false");
                   note(name_of(task.ask(workers, square, 1).outcome));
                   const Receipt receipt = task.contract(workers, square, 1);
                   note(receipt.id);
                 },
                 [&](Task&, const Subtask&) { note("timeout"); }, [&] { note("done"); }});
  sim.run();
  EXPECT_THAT(notes, ElementsAre("3: false", "3: no such group", "3: 0", "3: done"));
}

TEST_F(Protocols, ARefusalThatNothingDealsWithFailsTheRun) {
  order([this, dead = dead_squarer()](Task& task) { task.ask(dead, square, 1); });
  EXPECT_THAT(
      failure(),
      HasSubstr("'square' could not be sent (dead address), and the skill has no on_timeout"));
}

struct GenericParts {
  Address worker;
  Skill<int, int> square;
  int* result;

  void start(auto& task) { task.ask(worker, square, 5); }
  void on_answer(auto& /*task*/, const auto& reply) { *result = reply.result(square); }
};

TEST_F(Protocols, GenericPartsOfASkillRun) {
  int result = 0;
  order(GenericParts{squarer(1), square, &result});
  sim.run();
  EXPECT_EQ(result, 25);
}

TEST_F(Protocols, AnIdleAgentLeavesItsProceduresTheirMail) {
  TaskAgent agent;
  agent.learn(job, [](Task&) {}, 5);
  Self clerk = support::self_of(sim, sim.launch(std::move(agent)));
  clerk.spawn([this, &clerk]() -> Procedure<> {
    while (true) {
      note((co_await clerk.message<Memo>())->payload.number);
      co_await clerk.sleep(3);
    }
  });
  sim.request(3, clerk.address, job);
  for (const int delay : {1, 2, 5, 20}) self.send(clerk.address, Memo{delay}, delay);
  self.send(clerk.address, Nothing{});
  sim.run();
  EXPECT_THAT(notes, ElementsAre("1: 1", "4: 2", "7: 5", "20: 20"));
  EXPECT_THAT(
      sim.remarks(),
      testing::Contains(HasSubstr("no handler for messages of the type Nothing; discarded: 1")));
}

TEST_F(Protocols, ASecondHandlerForOneTypeIsAnError) {
  TaskAgent agent;
  const auto handle = [&] { agent.on<Memo>([](Self&, const Message<Memo>&) {}); };
  handle();
  EXPECT_THAT(error_of(handle), HasSubstr("has a handler for Memo already"));
}

TEST_F(Protocols, ACancelledJoinTakesNothing) {
  const auto nut = sim.subject<int>("nut");
  const auto nuts = self.queue(nut);
  const auto bolts = self.queue(sim.subject<int>("bolt"));
  const Resource bench("bench", 1);
  for (const int number : {1, 2, 3}) {
    self.signal(nut, number);
    self.send(self.address, Memo{number});
  }
  play([&]() -> Procedure<> {
    co_await self.race(self.join(nuts.next(), self.join(nuts.next(), self.message<Memo>()),
                                 self.message<Memo>(), bench.acquire(), bolts.next()),
                       self.sleep(3));
    EXPECT_EQ(bench.free(), 1);
    while (nuts.size() > 0) {
      const auto [signal, memo] = co_await self.join(nuts.next(), self.message<Memo>());
      note(signal.payload() * 10 + memo->payload.number);
    }
  });
  EXPECT_THAT(notes, ElementsAre("3: 11", "3: 22", "3: 33"));
  EXPECT_EQ(nuts.size() + self.unread(), 0);
}

TEST_F(Protocols, WhatComesFreeOnTheDeadlineWinsWhateverTheOrder) {
  const auto leave = sim.subject("leave");
  const auto occupy = [](Self self, Resource desk, int way, Subject<> leave) -> Procedure<> {
    const auto hold = co_await desk.acquire();
    if (way == 0) co_await self.sleep(10);
    for (int i = 0; way == 1 && i < 2; ++i) co_await self.sleep(5);
    if (way == 2) co_await self.wait(leave);
    if (way == 3) co_await self.sleep(11);
  };
  const auto client = [this](Resource desk, int way) -> Procedure<> {
    co_await self.sleep(2);
    const auto hold = co_await desk.acquire(1, 8);
    note(fmt::format("{} {}", way, hold ? "served" : "leaves"));
  };
  for (int way = 0; way < 4; ++way) {
    const Resource desk("desk", 1);
    self.spawn(occupy(self, desk, way, leave));
    self.spawn(client(desk, way));
  }
  self.spawn([&]() -> Procedure<> {
    for (int i = 0; i < 2; ++i) co_await self.sleep(5);
    self.signal(leave);
  });
  sim.run();
  EXPECT_THAT(notes, ElementsAre("10: 0 served", "10: 1 served", "10: 2 served", "10: 3 leaves"));
}

// With g++ 12.2, a procedure that has no local variable has its frame laid out in another way.
Procedure<> count_mail(Self self, int* count) {
  while (co_await self.message<Memo>(3)) ++*count;
  switch ((co_await self.race(self.sleep(2), self.sleep(1))).index()) {
    case 1:
      *count += 10;
      break;
    default:
      break;
  }
  if (co_await self.message<Memo>()) *count = -1;
}

TEST_F(Protocols, AProcedureWithoutVariablesCanAwaitInConditions) {
  int count = 0;
  for (const int delay : {1, 3, 5}) self.send(self.address, Memo{}, delay);
  const auto counting = self.spawn(count_mail(self, &count));
  sim.run();
  counting.cancel();
  EXPECT_EQ(count, 13);
}

TEST_F(Protocols, SatisfyPassesOverCallsThatComeBackEmpty) {
  const Address dead = dead_squarer();
  const Address slow = squarer(3);
  play([&]() -> Procedure<> {
    const auto first =
        co_await self.satisfy(self.call(dead, square, 2), self.call(slow, square, 3));
    EXPECT_EQ(std::get<1>(first), 9);
    const auto none =
        co_await self.satisfy(self.call(dead, square, 2), self.call(slow, square, 3, 1));
    EXPECT_EQ(std::get<1>(none), std::nullopt);
  });
}

TEST_F(Protocols, AContractsWinnerCanTimeOut) {
  struct Bidder : TaskAgent {
    Skill<int, int> square;
    void activate() {
      learn(square, [](Task&, int n) { return n * n; }, 100);
      bid(square, [](Task&) { return 1.0; });
    }
  };
  kill_at(sim.launch(Bidder{{}, square}, workers), 10);
  order(Scripted{[&](Task& task) { task.contract(workers, square, 2, {.award_timeout = 20}); },
                 [&](Task&, const Subtask& subtask) { note(subtask.agent.id); }, [] {}});
  sim.run();
  EXPECT_THAT(notes, ElementsAre("26: 2"));
}

TEST_F(Protocols, AFractionIsNotDroppedFromAnArgumentOrAResult) {
  const Address worker = squarer(1);
  EXPECT_TRUE(sim.request(0, worker, square, 2.0));
  EXPECT_THAT(error_of([&] { sim.request(0, worker, square, 2.7); }), HasSubstr("round it"));
  EXPECT_THAT(error_of([&] { self.signal(sim.subject<int>("n"), 2.7); }), HasSubstr("round it"));
  EXPECT_THAT(error_of([&] { self.random.integer(0, 2.9); }), HasSubstr("round it"));
  TaskAgent halver;
  halver.learn(square, [](Task&, int n) { return n * 0.5; });
  sim.request(0, sim.launch(std::move(halver)), square, 3);
  EXPECT_THAT(failure(), HasSubstr("round it"));
}

TEST_F(Protocols, ASkillCannotCaptureAnAgentThatHasYetToMove) {
  struct Counter : TaskAgent {
    explicit Counter(Skill<> job) {
      learn(job, [this](Task&) { ++done; });
    }
    int done = 0;
  };
  EXPECT_THAT(error_of([&] { sim.launch(Counter(job)); }),
              HasSubstr("in the agent's activate hook"));
}

TEST_F(Protocols, AHoldThatTimedOutMustBeTested) {
  const Resource desk("desk", 1);
  const auto visit = [](Self self, Resource desk) -> Procedure<> {
    const auto hold = co_await desk.acquire(1, 2);
    co_await self.sleep(5);
  };
  self.spawn(visit(self, desk));
  self.spawn(visit(self, desk));
  EXPECT_THAT(failure(), HasSubstr("went on without testing its hold"));
}

struct DroppedHold : Protocols {
  Resource desk{"desk", 1};

  Procedure<Resource::Hold> take() { co_return co_await desk.acquire(); }

  void expect_failure(auto procedure) {
    self.spawn(procedure);
    EXPECT_THAT(failure(), HasSubstr("a hold on 'desk' was dropped at once"));
  }
};

TEST_F(DroppedHold, OfABareAcquire) {
  expect_failure([this]() -> Procedure<> {
    co_await desk.acquire();
    co_await self.sleep(5);
  });
}

TEST_F(DroppedHold, ThatIsOnlyTested) {
  expect_failure([this]() -> Procedure<> {
    if (co_await desk.acquire(1, 5)) co_await self.sleep(5);
  });
}

TEST_F(DroppedHold, ThatWonARace) {
  expect_failure([this]() -> Procedure<> {
    if ((co_await self.race(desk.acquire(), self.sleep(5))).index() == 0) co_await self.sleep(5);
  });
}

TEST_F(DroppedHold, ThatAProcedureReturned) {
  expect_failure([this]() -> Procedure<> { co_await take(); });
}

TEST_F(DroppedHold, IsNotOneThatIsKeptOrReleased) {
  play([this]() -> Procedure<> {
    {
      const auto briefly = co_await desk.acquire();
    }
    {
      const auto raced = co_await self.race(desk.acquire(), self.sleep(5));
    }
    {
      const auto returned = co_await take();
    }
    (co_await desk.acquire()).release();
    std::vector<Resource::Hold> holds;
    holds.push_back(co_await desk.acquire());
    if (co_await desk.acquire(1, 2)) note("it times out, and so gives nothing");
    holds.clear();
    EXPECT_EQ(desk.free(), 1);
  });
}

struct ForkOrder : Protocols {
  Procedure<> count_on_exit(int& exits) {
    const std::shared_ptr<void> counter(nullptr, [&exits](void*) { ++exits; });
    co_await self.sleep(never);
  }
};

TEST_F(ForkOrder, ACoReturnCancelsForksBeforeItDestroysVariables) {
  const auto parent = [this]() -> Procedure<int> {
    const auto variable = guard("variable");
    self.fork(give(1, 100, "fork"));
    co_await self.sleep(1);
    co_return 1;
  };
  play([&]() -> Procedure<> {
    co_await parent();
    int exits = 0;
    const auto variable = guard("outer");
    self.fork(count_on_exit(exits));
    self.fork(give(1, 100, "second"));
    co_await self.sleep(1);
    co_return;
  });
  EXPECT_THAT(notes, ElementsAre("1: ~fork", "1: ~variable", "2: ~second", "2: ~outer"));
}

TEST_F(ForkOrder, AForkThatChangesADestroyedVariableFailsTheRun) {
  self.spawn([this]() -> Procedure<> {
    int exits = 0;
    self.fork(count_on_exit(exits));
    co_await self.sleep(1);
  });
  EXPECT_THAT(failure(), HasSubstr("with co_return, which cancels its forks first"));
}

// AddressSanitizer keeps variables off the machine's stack, and reports such a use itself.
#ifndef __SANITIZE_ADDRESS__

Procedure<> spell(Self self, const std::string& word) { co_await self.sleep(std::ssize(word)); }

TEST_F(Protocols, AProcedureThatRefersToATemporaryIsNotStarted) {
  sim.activate([this](Simulation&) { self.spawn(spell(self, "word")); });
  EXPECT_THAT(failure(), HasSubstr("'spell' refers to a local variable or a temporary"));
}

TEST_F(Protocols, NorIsALambdaThatCapturesAMethodsSelfByReference) {
  struct Careless {
    static void activate(Self& self) {
      self.spawn([&]() -> Procedure<> { co_await self.sleep(1); });
    }
  };
  EXPECT_THAT(error_of([&] { sim.set_up([](Simulation& sim) { sim.launch(Careless{}); }); }),
              HasSubstr("take or capture that by value"));
}

TEST_F(Protocols, AProcedureMayReferToWhatOutlivesTheRun) {
  const std::string word = "lasting";
  sim.activate([&](Simulation&) { self.spawn(spell(self, word)); }, {.to = 0});
  EXPECT_EQ(sim.run(), 8);
}

#endif

}  // namespace
