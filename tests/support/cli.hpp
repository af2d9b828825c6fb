// A fixture that types commands in an empty folder.
#pragma once

#include <unistd.h>

#include <support/expect.hpp>
#include <support/process.hpp>
#include <thread>

namespace support {

using Words = std::vector<std::string>;

struct CliTest : testing::Test {
  Scratch scratch;

  static std::string scenario(const std::string& name) {
    return SOURCE_FOLDER "/tools/models/scenarios/" + name + ".json";
  }

  [[nodiscard]] Exit call(const char* program, Words words, const std::string& input = "") const {
    words.insert(words.begin(), program);
    return Process(std::move(words), scratch.folder(), input).wait();
  }

  [[nodiscard]] Exit lockstep(Words words) const {
    return call(LOCKSTEP_PROGRAM, std::move(words));
  }
  [[nodiscard]] Exit lab(Words words) const { return call(LAB_PROGRAM, std::move(words)); }

  /// Runs an experiment that must succeed, with the program that has its model.
  Json run(Words words) const {  // NOLINT(modernize-use-nodiscard): often only the file matters.
    static const Words of_lab{"zoo", "porch", "swarm", "office", "evolving"};
    const char* program = std::ranges::count(of_lab, words[0]) > 0 ? LAB_PROGRAM : LOCKSTEP_PROGRAM;
    words.insert(words.begin(), {"run", "--json"});
    const Exit exit = call(program, std::move(words));
    EXPECT_EQ(exit.code, 0) << exit.err;
    return exit.json();
  }

  [[nodiscard]] Json sql(const std::string& statement) const {
    return Sql(scratch / "runs.db")(statement);
  }
  [[nodiscard]] Json value(const std::string& statement) const {
    return sql(statement).at(0).at(0);
  }

  /// Until a run of a file that is being written meets the condition.
  void wait_until(const std::string& condition, const std::string& file = "runs.db") const {
    const Words query{"query", "SELECT 1 FROM runs WHERE " + condition, "--json", "--db", file};
    while (lockstep(query).out.size() < 4)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  /// A command line for which permissions count, even if the tests run as root.
  static Words as_user(Words words) {
    words.insert(words.begin(), LOCKSTEP_PROGRAM);
    if (geteuid() == 0) words.insert(words.begin(), {"setpriv", "--bounding-set=-dac_override"});
    return words;
  }

  void expect_refusal(const Exit& exit, const std::string& message) const {
    EXPECT_EQ(exit.code, 2) << message;
    EXPECT_THAT(exit.err, HasSubstr(message));
    EXPECT_EQ(exit.out, "") << message;
    EXPECT_THAT(scratch.files(), testing::Not(testing::Contains("runs.db"))) << message;
  }
};

}  // namespace support
