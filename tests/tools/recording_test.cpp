// A simulation that its own program steps and records.
#include <lockstep/recording.hpp>
#include <support/cli.hpp>

namespace {

using lockstep::Recording;

// As the bundled model has them.
struct Ant {
  double x = 0, y = 0;
  static constexpr auto fields =
      lockstep::fields(lockstep::field("x", &Ant::x), lockstep::field("y", &Ant::y));

  void walk(lockstep::Self& self) {
    x += self.random.uniform(-0.5, 0.5);
    y += self.random.uniform(-0.5, 0.5);
  }
};

struct Colony {
  int ants = 7;
  static constexpr auto params = lockstep::params(lockstep::param("ants", &Colony::ants));
};

struct Embedding : support::CliTest {
  lockstep::Simulation sim{42};
  std::string db = scratch / "runs.db";
  Recording::Options options{.model = "ants", .params = Colony{}, .watchers = {"samples"}};

  Embedding() {
    const lockstep::Role ants = sim.role("mysimu", "ant");
    sim.launch<Ant>(Colony{}.ants, ants);
    sim.activate<&Ant::walk>(ants);
  }
};

TEST_F(Embedding, TheRunIsTheOneThatTheCommandLineGives) {
  Recording recording(sim, db, options);
  sim.run(12);
  EXPECT_EQ(recording.close().run, 1);
  run({"ants", "-p", "ants=7", "--seed", "42", "--ticks", "12", "--watch", "samples"});
  EXPECT_EQ(sql("SELECT status, ticks, seed, experiment, fingerprint FROM runs WHERE id = 1"),
            sql("SELECT status, ticks, seed, experiment, fingerprint FROM runs WHERE id = 2"));
  EXPECT_EQ(sql("SELECT tick, agent, x, y FROM samples_ant WHERE run = 1"),
            sql("SELECT tick, agent, x, y FROM samples_ant WHERE run = 2"));
  const support::Exit replay = lockstep({"replay", "1"});
  EXPECT_EQ(replay.code, 0) << replay.out << replay.err;
  EXPECT_THAT(error_of([&] { recording.close(); }), HasSubstr("closed"));
}

TEST_F(Embedding, OthersCanReadWhatIsCommittedAndAnUnclosedRunIsInterrupted) {
  {
    Recording recording(sim, db, options);
    sim.run(3);
    recording.commit();
    EXPECT_EQ(value("SELECT count(*) FROM samples_ant"), 4 * 7);
    EXPECT_EQ(value("SELECT status FROM runs"), "running");
    sim.run(5);
  }
  EXPECT_EQ(sql("SELECT status, ticks FROM runs"), R"([["interrupted", 5]])"_json);
  EXPECT_EQ(value("SELECT count(*) FROM samples_ant"), 6 * 7);
}

TEST_F(Embedding, ATickThatThrowsLeavesAFailedRunWithTheTicksBeforeIt) {
  sim.activate([](lockstep::Simulation&) { throw std::runtime_error("flooded"); }, {.from = 2});
  EXPECT_THAT(error_of([&] {
                const Recording recording(sim, db, options);
                sim.run(5);
              }),
              HasSubstr("flooded"));
  EXPECT_EQ(sql("SELECT status, ticks FROM runs"), R"([["failed", 2]])"_json);
  EXPECT_THAT(value("SELECT error FROM runs"), HasSubstr("model ants, tick 2"));
  EXPECT_EQ(value("SELECT count(*) FROM samples_ant"), 3 * 7);
}

TEST_F(Embedding, ARefusedWatcherStoresNothingAndHaltsTheSimulation) {
  options.watchers = {"stats", "sampels"};
  EXPECT_THAT(error_of([&] { Recording(sim, db, options); }), HasSubstr("did you mean 'samples'"));
  EXPECT_THAT(scratch.files(), IsEmpty());
  EXPECT_EQ(sim.run(5), 0);
}

TEST_F(Embedding, ARecordingCannotBeginLate) {
  sim.step();
  EXPECT_THAT(error_of([&] { Recording(sim, db, options); }), HasSubstr("before the first step"));
  EXPECT_THAT(scratch.files(), IsEmpty());
}

}  // namespace
