// Which digests a run stores, what they cost, and what they vouch for.
#include <support/cli.hpp>

namespace digests {
namespace {

using support::Json;

struct Digests : support::CliTest {
  [[nodiscard]] Json count(const std::string& condition = "true") const {
    return value("SELECT count(*) FROM fingerprints WHERE run = (SELECT max(id) FROM runs) AND " +
                 condition);
  }
};

TEST_F(Digests, ByDefaultThereAreAboutAThousandAtMost) {
  run({"ants", "--ticks", "1000", "--no-watch"});
  EXPECT_EQ(count(), 1001);
  run({"gossip", "-p", "agents=2", "--ticks", "100000", "--no-watch"});
  EXPECT_EQ(count(), 101 + 90 + 990);
  run({"bank", "--no-watch"});
  EXPECT_THAT(count().get<int>(), testing::AllOf(testing::Gt(100), testing::Lt(1000)));
  run({"ants", "-p", "ants=1", "--ticks", "5000", "--no-watch", "--fingerprint-every", "1"});
  EXPECT_EQ(count(), 5001);
}

TEST_F(Digests, OneAtEveryEventIsSmallAndReadsBackAsItWasComputed) {
  run({"bank", "--seed", "1", "--no-watch", "--fingerprint-every", "1"});
  EXPECT_LT(std::filesystem::file_size(scratch / "runs.db"), 72 * count().get<std::size_t>());
  for (const Json& row : sql("SELECT tick, digest, parts FROM fingerprints LIMIT 6 OFFSET 1")) {
    run({"bank", "--seed", "1", "--no-watch", "--ticks", row[0].dump()});
    EXPECT_EQ(sql("SELECT ticks, fingerprint, fingerprint_parts FROM runs ORDER BY id DESC")[0],
              row);
  }
}

// The program that compares lacks the model, so it cannot run it again.
TEST_F(Digests, EachVouchesForTheTicksBeforeIt) {
  for (const auto& [fault, every] : {std::pair{"none", "10"}, {"none", "4"}, {"blip", "10"}})
    run({"zoo", "--seed", "1", "-p", std::string("fault=") + fault, "--fingerprint-every", every});
  EXPECT_THAT(lockstep({"compare", "1", "2"}).out,
              HasSubstr("identical at every tick from 0 to 20"));
  EXPECT_EQ(value("SELECT count(DISTINCT digest) FROM fingerprints WHERE run != 2"), 3);
  const support::Exit healed = lockstep({"compare", "1", "3"});
  EXPECT_EQ(healed.code, 1);
  EXPECT_THAT(healed.out,
              HasSubstr("different at some tick from 1 to 9, and the same again at tick 10"));
  EXPECT_THAT(lab({"compare", "1", "3"}).out, HasSubstr("different from tick 6, in Lamp.lit"));
}

TEST_F(Digests, StopsOfTheClockDoNotCountButADearStateIsNotVouchedFor) {
  run({"bank", "--seed", "1", "-p", "customers=300", "--fingerprint-every", "1000000",
       "--no-watch"});
  ASSERT_EQ(lockstep({"replay", "1", "--fingerprint-every", "1"}).code, 0);
  EXPECT_EQ(lockstep({"compare", "1", "2", "--json"}).json()["every_tick"], true);
  for (int i = 0; i < 2; ++i) run({"ants", "--seed", "1", "-p", "ants=100000", "--no-watch"});
  EXPECT_EQ(lockstep({"compare", "3", "4", "--json"}).json()["every_tick"], false);
}

}  // namespace
}  // namespace digests
