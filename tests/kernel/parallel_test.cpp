// Parallel passes. CI also runs this file under ThreadSanitizer.
#include <lockstep/spaces.hpp>
#include <mutex>
#include <set>
#include <support/actor.hpp>
#include <support/expect.hpp>
#include <thread>

namespace {

using namespace lockstep;

struct Note {
  std::string text;
  static constexpr auto fields = lockstep::fields(field("text", &Note::text));
};

struct World {
  Role all;
  Role keen;
};

// Does everything that a parallel pass allows.
struct Critter {
  std::string heard;
  double crowd = 0;
  static constexpr auto fields =
      lockstep::fields(field("heard", &Critter::heard), field("crowd", &Critter::crowd));

  [[nodiscard]] Critter next(ParallelSelf& self, World world, const Grid& grid,
                             const Turtles& field, const Network& ties,
                             const Layer<double>& scent) const {
    Critter next;
    Random& random = self.random;
    while (const auto note = self.receive<Note>()) {
      next.heard += note->payload.text;
      if (random.bernoulli(0.2)) self.reply(*note, Note{"re"});
    }
    const auto count = [&](const Critter& other) { next.crowd += 1 + (other.crowd / 10); };
    grid.for_each_neighbour<Critter>(self, 2, count);
    field.for_each_neighbour<Critter>(self, 3, count);
    ties.for_each_neighbour<Critter>(self, count);
    next.crowd += scent[grid.cell_of(self)];
    grid.move(self, grid.random_empty_cell(random));
    field.turn(self, next.crowd);
    field.forward(self);
    const Address stranger = world.all.player(random.below(world.all.size()));
    ties.connect(self, stranger);
    self.send(world.keen, Note{std::to_string(self.address.id)}, 2);
    if (random.bernoulli(0.01)) self.broadcast(world.keen, Note{"all"});
    random.bernoulli(0.1) ? self.enrol(world.keen) : self.leave(world.keen);
    if (random.bernoulli(0.05)) self.kill(stranger);
    if (random.bernoulli(0.05)) self.die();
    if (random.bernoulli(0.1)) self.launch(Critter{}, world.all);
    return next;
  }
};

std::vector<detail::Digest> digests_on(int threads) {
  Simulation sim(3);
  sim.use_threads(threads);
  const World world{sim.role("g", "all"), sim.role("g", "keen")};
  auto& grid = sim.add<Grid>("grid", {40, 40, true});
  auto& field = sim.add<Turtles>("field", {40, 40, true});
  auto& ties = sim.add<Network>("ties");
  auto& scent = sim.add<Layer<double>>("scent", grid.lattice());
  scent[{5, 5}] = 100;
  sim.launch<Critter>(500, world.all);
  sim.activate<Critter>(world.all, [&](Critter&, Self& self) {
    if (grid.contains(self)) return;
    grid.place(self, grid.random_empty_cell(self.random));
    field.place(self, field.random_point(self.random));
  });
  sim.activate_parallel<&Critter::next>(world.all, {}, world, grid, field, ties, scent);
  sim.activate([&](Simulation&) { scent.diffuse(0.5); });
  std::vector<detail::Digest> digests;
  while (sim.step(15)) digests.push_back(sim.digest());
  return digests;
}

TEST(Parallel, EveryDigestIsTheSameOnAnyNumberOfThreads) {
  const std::vector<detail::Digest> alone = digests_on(1);
  EXPECT_EQ(alone.back().parts.size(), 10);
  for (const int threads : {2, 3, 8}) EXPECT_TRUE(digests_on(threads) == alone) << threads;
}

struct Counter {
  std::int64_t value = 0;
  static constexpr auto fields = lockstep::fields(field("value", &Counter::value));
};

struct ParallelPass : testing::Test, support::Stage {
  ParallelPass() {
    sim.use_threads(4);
    for (std::int64_t id = 1; id <= 1000; ++id) sim.launch(Counter{id}, role);
  }

  void each(const std::function<void(Counter&, ParallelSelf&)>& action) {
    sim.activate_parallel<Counter>(role, action, {.from = sim.now(), .to = sim.now()});
    sim.step();
  }

  Role role = sim.role("g", "r");
};

TEST_F(ParallelPass, SeveralThreadsTakePart) {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  each([&](Counter&, ParallelSelf&) {
    for (; std::chrono::steady_clock::now() < patience; std::this_thread::yield()) {
      const std::scoped_lock lock(mutex);
      threads.insert(std::this_thread::get_id());
      if (threads.size() > 1) return;
    }
  });
  EXPECT_GT(threads.size(), 1);
}

TEST_F(ParallelPass, AThousandSendersReachOneMailboxInOrder) {
  each([](Counter&, ParallelSelf& self) {
    for (const char* text : {"first", "second"}) self.send(Address{1}, Note{text});
  });
  sim.step();
  Self receiver = as({1});
  for (MessageId id = 1; id <= 2000; ++id) {
    const auto note = receiver.receive<Note>();
    ASSERT_EQ(note->id, id);
    ASSERT_EQ(note->sender.id, (id + 1) / 2);
  }
}

TEST_F(ParallelPass, ChangesFollowThePassInOrderOfTheirAuthors) {
  each([&](Counter& counter, ParallelSelf& self) {
    self.kill({self.address.id + 1});
    self.launch(Counter{-self.address.id}, role);
    self.send(Address{1}, Note{});
    counter.value = std::ssize(role.players());
  });
  // Even those whom a lower id killed had run, and their children were born.
  EXPECT_EQ(sim.peek<Counter>({1})->value, 1000);
  EXPECT_FALSE(sim.alive({2}) || sim.alive({1000}));
  EXPECT_EQ(sim.world().post.last_id(), 1000);
  for (const std::int64_t author : {2, 500, 1000}) {
    EXPECT_EQ(sim.peek<Counter>({1000 + author})->value, -author);
  }
}

TEST_F(ParallelPass, AnAgentThatReturnsItsNextValueSeesOnlyOldOnes) {
  sim.activate_parallel<Counter>(role, [](const Counter&, ParallelSelf& self) {
    return *self.peek<Counter>({((self.address.id + 998) % 1000) + 1});
  });
  sim.run(3);
  for (std::int64_t id = 1; id <= 1000; ++id) {
    ASSERT_EQ(sim.peek<Counter>({id})->value, ((id + 996) % 1000) + 1);
  }
}

TEST_F(ParallelPass, TheLowestIdWinsAContestedCell) {
  auto& grid = sim.add<Grid>("grid", {1001, 1});
  for (int id = 1; id <= 1000; ++id) grid.place(Address{id}, {id, 0});
  each([&](Counter&, ParallelSelf& self) {
    if (self.address.id >= 400) grid.move(self, {0, 0});
  });
  EXPECT_EQ(grid.cell_of(Address{400}).x, 0);
  EXPECT_EQ(grid.cell_of(Address{401}).x, 401);
}

TEST_F(ParallelPass, TheErrorOfTheLowestIdIsReported) {
  EXPECT_EQ(error_of([&] {
              each([](Counter& counter, ParallelSelf&) {
                if (counter.value >= 300) throw std::runtime_error("too high");
              });
            }),
            "tick 0: agent 300 (Counter): too high");
}

TEST(Parallel, WhatWouldRaceIsRefusedEvenOnOneThread) {
  struct Parts {
    Simulation& sim;
    Role role;
    Grid& grid;
    Layer<int>& layer;
    Global<Counter>& total;
  };
  using Misdeed = void (*)(Parts&, ParallelSelf&);
  const std::vector<std::pair<Misdeed, std::string>> misdeeds{
      {[](Parts&, ParallelSelf& self) { std::ignore = self.peek<Counter>({1}); },
       "return the next Counter"},
      {[](Parts& p, ParallelSelf& self) {
         p.grid.for_each_neighbour<Counter>(self, 1, [](const Counter&) {});
       },
       "return the next Counter"},
      {[](Parts& p, ParallelSelf& self) { p.grid.move(self.address, {1, 1}); },
       "'grid' is read-only"},
      {[](Parts& p, ParallelSelf&) { p.layer[{0, 0}] = 1; }, "'layer' is read-only"},
      {[](Parts& p, ParallelSelf&) { p.total->value = 1; }, "'total' is read-only"},
      {[](Parts& p, ParallelSelf&) { p.sim.launch(Counter{}); }, "self.later()"},
      {[](Parts& p, ParallelSelf&) { p.sim.kill({1}); }, "self.later()"},
      {[](Parts& p, ParallelSelf&) { p.sim.random(); }, "self.later()"},
      {[](Parts& p, ParallelSelf&) { p.sim.report("n", 1); }, "self.later()"},
      {[](Parts& p, ParallelSelf&) { std::ignore = Probe(p.role).size(); }, "self.later()"}};
  for (const auto& [misdeed, message] : misdeeds) {
    Simulation sim;
    Parts parts{sim, sim.role("g", "r"), sim.add<Grid>("grid", {2, 2}),
                sim.add<Layer<int>>("layer", {2, 2}), sim.add<Global<Counter>>("total")};
    parts.grid.place(sim.launch(Counter{}, parts.role), {0, 0});
    sim.activate_parallel<Counter>(
        parts.role, [&, wrong = misdeed](Counter&, ParallelSelf& self) { wrong(parts, self); });
    EXPECT_THAT(error_of([&] { sim.step(); }), HasSubstr(message));
  }
}

}  // namespace
