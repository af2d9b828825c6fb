// The commands that help a newcomer. The manual's tests build what `new` writes.
#include <support/cli.hpp>

namespace {

struct Starting : support::CliTest {
  /// What bash offers at the end of the line.
  [[nodiscard]] std::string offers(const std::string& line, const char* program) const {
    const char* script = R"(source "$0"; COMP_LINE=$2 COMP_POINT=${#2}; compopt() { :; }
                            _lockstep "$1"; echo -n "${COMPREPLY[*]}")";
    const char* completion = SOURCE_FOLDER "/tools/completion.bash";
    return call("bash", {"-c", script, completion, program, line}).out;
  }
};

TEST_F(Starting, AProjectsProgramHasANameThatCMakeAccepts) {
  const auto program_of = [&](const char* folder) {
    return lockstep({"new", folder, "--json"}).json()["program"];
  };
  EXPECT_EQ(program_of("deep/down/bees/"), "bees");
  EXPECT_EQ(program_of("my \"model\"; 2"), "my__model___2");
  EXPECT_EQ(program_of("test"), "my_sim");
  EXPECT_EQ(program_of("2024"), "my_sim");
  EXPECT_THAT(support::read_file(scratch / "deep/down/bees/CMakeLists.txt"),
              HasSubstr("lockstep_add_executable(bees model.cpp)"));
}

TEST_F(Starting, AProjectOverwritesNothing) {
  scratch.write("model.cpp", "mine");
  expect_refusal(lockstep({"new", "."}), "model.cpp exists, so nothing was written");
  expect_refusal(lockstep({"new", "model.cpp"}), "cannot make the folder model.cpp");
  EXPECT_THAT(scratch.files(), ElementsAre("model.cpp"));
  EXPECT_EQ(support::read_file(scratch / "model.cpp"), "mine");
}

TEST_F(Starting, BashCompletesWhatTheProgramKnows) {
  EXPECT_EQ(offers("lockstep que", LOCKSTEP_PROGRAM), "query");
  EXPECT_EQ(offers("lockstep run wo", LOCKSTEP_PROGRAM), "wolf_sheep");
  EXPECT_EQ(offers("lockstep run ants --see", LOCKSTEP_PROGRAM), "--seed");
  EXPECT_EQ(offers("lockstep run ants -p ", LOCKSTEP_PROGRAM), "ants=");
  EXPECT_EQ(offers("lockstep run ants --db ", LOCKSTEP_PROGRAM), "");
  EXPECT_EQ(offers("lab run z", LAB_PROGRAM), "zoo");
  EXPECT_EQ(offers("lab run zoo --watch mo", LAB_PROGRAM), "moody");
}

TEST_F(Starting, AParameterGivenAsAnOptionAndAModelGivenAsASweepAreExplained) {
  expect_refusal(lockstep({"run", "ants", "--ants", "5"}), "-p NAME=VALUE");
  expect_refusal(lockstep({"sweep", "ants"}), R"(a sweep takes a file, such as {"model": "ants")");
}

TEST_F(Starting, ARoleThatNobodyPlayedIsPointedOut) {
  EXPECT_EQ(lockstep({"run", "ants", "-p", "ants=0", "--seed", "1"}).err,
            "Nobody played the role 'ant' in 'mysimu'.\n");
  EXPECT_EQ(lockstep({"run", "ants", "--seed", "1"}).err, "");
}

}  // namespace
