#include <support/cli.hpp>

namespace {

using support::Json;
using ProcedureModels = support::CliTest;

TEST_F(ProcedureModels, RelayWakesEachProcessOnceARound) {
  for (const char* mode : {"mode=ring", "mode=timed", "mode=shared"}) {
    const Json result =
        run({"relay", "-p", mode, "-p", "processes=30", "-p", "rounds=7", "--no-watch"});
    EXPECT_EQ(
        value("SELECT value FROM metrics WHERE name = 'wakeups' AND run = " + result["run"].dump()),
        210);
    EXPECT_NEAR(result["ticks"], 7, 1);
  }
}

double erlang_c_wait(int servers, double arrival_rate, double service_rate) {
  const double load = arrival_rate / service_rate;
  double blocking = 1;  // Erlang B, by its recurrence.
  for (int n = 1; n <= servers; ++n) blocking = load * blocking / (n + (load * blocking));
  const double waiting = blocking / (1 - (load / servers * (1 - blocking)));
  return waiting / ((servers * service_rate) - arrival_rate);
}

TEST_F(ProcedureModels, TheBanksMeanWaitIsErlangCs) {
  run({"bank", "--seed", "1", "--no-watch", "-p", "customers=1e5", "-p", "arrival_rate=2"});
  run({"bank", "--seed", "1", "--no-watch", "-p", "customers=1e5", "-p", "tellers=1", "-p",
       "arrival_rate=1", "-p", "service_rate=2"});
  const Json waits = sql("SELECT value FROM metrics WHERE name = 'mean_wait' ORDER BY run");
  EXPECT_NEAR(waits[0][0].get<double>() / erlang_c_wait(3, 2, 1), 1, 0.08);
  EXPECT_NEAR(waits[1][0].get<double>() / erlang_c_wait(1, 1, 2), 1, 0.08);
}

TEST_F(ProcedureModels, ARunThatRunsOutOfEventsSaysWhatIsStillAwaited) {
  const support::Exit exit = lab({"run", "porch"});
  EXPECT_EQ(exit.code, 0);
  EXPECT_THAT(
      exit.err,
      HasSubstr("procedure 3 (listen) of agent outside waits for the signal 'bell' from agent 7"));
  EXPECT_THAT(call(LOCKSTEP_PROGRAM, {"run", "relay", "--interactive"}, "step\nprocedures\n").out,
              HasSubstr("procedure 2 (ring) of agent 1 waits for the signal 'baton' to agent 2"));
}

TEST_F(ProcedureModels, TheRealTimeClockCanMissAndIsStoredAsNotReproducible) {
  run({"porch", "--watch", "messages"});
  const Json result =
      run({"porch", "--watch", "messages", "--clock", "realtime", "--tick-length", "0.05"});
  EXPECT_GE(result["seconds"], 0.05);
  EXPECT_EQ(sql("SELECT reproducible, experiment ->> 'tick_length', fate FROM runs JOIN messages "
                "ON run = runs.id"),
            R"([[1, null, "delivered"], [0, 0.05, "dropped"]])"_json);
  EXPECT_EQ(lockstep({"compare", "1", "2", "--json"}).json()["divergence"]["parts"],
            R"(["event:wakeups"])"_json);
  EXPECT_THAT(lab({"run", "porch", "--tick-length", "1"}).err,
              HasSubstr("only the realtime clock"));
}

}  // namespace
