// The states of a run, its queue of commands, and the kinds of failure that it stores.
#include <lockstep/experiments/running/run_controller.hpp>
#include <models.hpp>
#include <support/cli.hpp>

namespace controlling {
namespace {

using lockstep::detail::AddInput;
using lockstep::detail::CommitTicks;
using lockstep::detail::EndHere;
using lockstep::detail::EndRun;
using lockstep::detail::RunController;
using lockstep::detail::RunState;
using lockstep::detail::RunTo;
using support::Json;

struct Spoiler : lockstep::Watcher {
  void observe() const {
    if (sim().now() == 2) throw std::runtime_error("spoilt");
  }
};

void attach_spoiler(lockstep::Watching& watching) { watching.watch(Spoiler{}); }

// Its error has the words of a watcher's error and of a timeout.
void set_up_mimic(lockstep::Simulation& sim) {
  sim.activate(
      [](lockstep::Simulation&) { throw std::runtime_error("a: watcher b, 1 s (--timeout)"); },
      {.from = 2});
}

void set_up_broken(lockstep::Simulation& /*sim*/) { throw std::runtime_error("broken"); }

lockstep::Catalog test_catalog() {
  lockstep::Catalog catalog{lockstep::models::all(),
                            {{.name = "spoiler", .attach = attach_spoiler}}};
  catalog.models.push_back({.name = "mimic", .set_up = set_up_mimic});
  catalog.models.push_back({.name = "broken", .set_up = set_up_broken});
  return lockstep::detail::with_builtin_watchers(std::move(catalog));
}

struct Controlling : support::CliTest {
  lockstep::Catalog catalog = test_catalog();

  [[nodiscard]] RunController controller(const char* model,
                                         const Json& more = Json::object()) const {
    Json document{{"model", model}, {"seed", 1}, {"ticks", 1000}};
    document.update(more);
    return {lockstep::detail::resolve(document, catalog), {.db = scratch / "runs.db"}};
  }

  void record(const char* model, const Json& more = Json::object()) const {
    RunController run = controller(model, more);
    run.set_up();
    run.open();
    run.run_to_end();
  }
};

TEST_F(Controlling, EachStateRefusesTheCallsOfTheOthers) {
  RunController run = controller("ants");
  EXPECT_EQ(error_of([&] { run.open(); }), "cannot open a run that is created");
  run.set_up();
  EXPECT_EQ(run.state(), RunState::ready);
  EXPECT_THROW(run.set_up(), std::logic_error);
  EXPECT_THROW(run.run_to(1), std::logic_error);
  EXPECT_THROW(run.take_over(nullptr), std::logic_error);
  EXPECT_THAT(scratch.files(), IsEmpty());
  run.open();
  EXPECT_EQ(run.state(), RunState::recording);
  EXPECT_THROW(run.open(), std::logic_error);
  EXPECT_THROW(run.catch_up(1), std::logic_error);
  EXPECT_THROW(run.tear_down(), std::logic_error);
  EXPECT_THROW(std::ignore = run.result(), std::logic_error);
  run.execute(EndRun{lockstep::Status::interrupted});
  EXPECT_EQ(run.state(), RunState::ended);
  EXPECT_THROW(run.execute(RunTo{1}), std::logic_error);
  run.tear_down();
  EXPECT_EQ(run.result().status, lockstep::Status::interrupted);
  EXPECT_EQ(sql("SELECT status, ticks, error_kind FROM runs"),
            R"([["interrupted", 0, null]])"_json);
}

TEST_F(Controlling, ARefusedSetUpCannotBeOpened) {
  RunController run = controller("ants", {{"watchers", {"samples:role=nobody"}}});
  EXPECT_THROW(run.set_up(), lockstep::InputError);
  EXPECT_THROW(run.open(), std::logic_error);
}

TEST_F(Controlling, CommandsWaitAndThenRunInOrderUntilTheEnd) {
  RunController run = controller("ants");
  run.push(RunTo{3});
  run.push(CommitTicks{});
  run.set_up();
  run.open();
  EXPECT_EQ(run.sim().now(), 0);
  run.process_queue();
  EXPECT_EQ(sql("SELECT status, ticks FROM runs"), R"([["running", 3]])"_json);
  run.push(RunTo{5});
  run.push(EndHere{});
  run.push(RunTo{9});
  run.process_queue();
  EXPECT_FALSE(run.push(RunTo{9}));
  EXPECT_EQ(sql("SELECT status, ticks, experiment ->> 'ticks' FROM runs"),
            R"([["finished", 5, 5]])"_json);
  EXPECT_EQ(lockstep({"replay", "1"}).code, 0);
}

TEST_F(Controlling, AnotherThreadCanDriveTheRun) {
  RunController run = controller("ants");
  run.set_up();
  run.open();
  const std::jthread driver([&] {
    for (lockstep::Tick tick = 1; tick <= 200; ++tick) run.push(RunTo{tick});
    run.push(EndHere{});
  });
  while (run.is_recording()) run.process_queue();
  EXPECT_EQ(
      run.result().last_commit.digest,
      CliTest::run({"ants", "--seed", "1", "--ticks", "200"})["fingerprint"].get<std::string>());
}

TEST_F(Controlling, AnInputWhoseTickHasPassedIsStoredWithThePresentOne) {
  RunController run = controller("factorial");
  run.set_up();
  run.open();
  run.push(RunTo{2});
  run.push(AddInput{{0, {1}, "any", "null"}});
  run.execute(CommitTicks{});
  EXPECT_EQ(value("SELECT experiment ->> '$.inputs[0].tick' FROM runs"), 2);
}

TEST_F(Controlling, TheKindOfAFailureIsStoredWhateverItsTextSays) {
  record("broken");
  record("mimic");
  record("ants", {{"watchers", {"spoiler"}}});
  record("ants", R"({"inputs": [{"tick": 1, "to": 1, "skill": "none"}]})"_json);
  EXPECT_EQ(lockstep({"run", scenario("deadlock")}).code, 3);
  EXPECT_EQ(sql("SELECT error_kind FROM runs WHERE status = 'failed' ORDER BY id"),
            R"([["set-up"], ["model"], ["watcher"], ["input"], ["deadlock"]])"_json);
  EXPECT_THAT(lockstep({"resume", "2"}).err, HasSubstr("has failed, and would again"));
}

}  // namespace
}  // namespace controlling
