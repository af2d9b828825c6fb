// The bundled models against theory, and fingerprints that no build or CPU may change.
#include <cmath>
#include <lockstep/kernel.hpp>
#include <models.hpp>
#include <support/cli.hpp>

namespace {

using support::Json;
using Models = support::CliTest;

TEST_F(Models, AnAntsVarianceIsTheTickOverTwelve) {
  run({"ants", "--seed", "1", "-p", "ants=10000", "--ticks", "120", "--watch", "samples:every=60"});
  for (const Json& row : sql("SELECT tick / 12.0, avg(x * x), avg(y * y), avg(x * y) FROM "
                             "samples_ant GROUP BY tick")) {
    const double expected = row[0];
    const double tolerance = 4 * expected * std::sqrt(2.0 / 10'000);
    EXPECT_NEAR(row[1], expected, tolerance);
    EXPECT_NEAR(row[2], expected, tolerance);
    EXPECT_NEAR(row[3], 0, tolerance);
  }
}

TEST_F(Models, GossipInformsAllInAboutLog2NPlusLnNRounds) {
  for (int seed = 1; seed <= 8; ++seed)
    run({"gossip", "--seed", std::to_string(seed), "-p", "agents=1000", "--watch", "stats"});
  // A round's news is read in the next tick, and shows in the sample after that.
  const Json rounds =
      sql("SELECT count(*), avg(tick) - 1 FROM (SELECT min(tick) AS tick FROM metrics "
          "WHERE name = 'peer.informed.min' AND value = 1 GROUP BY run)")[0];
  EXPECT_EQ(rounds[0], 8);
  EXPECT_NEAR(rounds[1], std::log2(1000) + std::log(1000), 2.5);
  EXPECT_EQ(value("SELECT value FROM metrics WHERE name = 'peer.informed.sum' AND tick = 0"), 1);
}

// CI runs this in a build at -O3 and in one at -O0.
TEST_F(Models, FingerprintsArePinnedWithAndWithoutFma) {
  const std::vector<std::array<const char*, 3>> pinned{
      {LOCKSTEP_PROGRAM, "ants", "309ebe4af90d5f3f"},
      {LOCKSTEP_PROGRAM, "gossip", "e2b93cf235101b70"},
      {LOCKSTEP_PROGRAM, "factorial", "fce7a562073f8541"},
      {LOCKSTEP_PROGRAM, "bank", "bff2fb50cdd4ac58"},
      {LAB_PROGRAM, "zoo", "1e92f515fd4e8d50"}};
  for (const auto& [program, model, fingerprint] : pinned) {
    for (const char* setting :
         {"GLIBC_TUNABLES=", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2",
          "MALLOC_PERTURB_=165"}) {
      EXPECT_EQ(call("env", {setting, program, "run", model, "--seed", "42", "--json"})
                    .json()["fingerprint"],
                fingerprint)
          << model << ' ' << setting;
    }
  }
}

TEST_F(Models, NeitherTheInstructionSetNorAnEarlierRunChangesTheBits) {
  using enum lockstep::detail::InstructionSet;
  const lockstep::detail::Json defaults = lockstep::detail::Json::object();
  for (const lockstep::Model& model : {lockstep::models::ants(), lockstep::models::gossip()}) {
    const std::string alone = run({model.name, "--seed", "7"})["fingerprint"];
    for (const auto widest : {baseline, avx2, avx512}) {
      lockstep::Simulation sim(7, widest);
      model.set_up.configure({defaults, ""}).apply(sim);
      sim.run(model.ticks);
      EXPECT_EQ(lockstep::detail::to_hex(sim.digest().hash), alone) << model.name;
    }
  }
}

}  // namespace
