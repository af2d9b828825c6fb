// A fixture with two builds of one project: tests/tools/weeks.
#pragma once

#include <fmt/core.h>

#include <support/cli.hpp>

namespace support {

struct WeeksTest : CliTest {
  [[nodiscard]] Exit week(int number, Words words) const {
    return call(number == 1 ? WEEK1_PROGRAM : WEEK2_PROGRAM, std::move(words));
  }

  /// The JSON of a command that must end with this code.
  Json week(int number, Words words, int code) const {  // NOLINT(modernize-use-nodiscard)
    words.emplace_back("--json");
    const Exit exit = week(number, std::move(words));
    EXPECT_EQ(exit.code, code) << exit.out << exit.err;
    return exit.out.empty() ? Json() : exit.json();
  }

  /// Writes s.json.
  void plan(const std::string& keys, const std::string& model = "dish") const {
    scratch.write("s.json", R"({"seed": 1, "model": ")" + model + "\", " + keys + "}");
  }

  Json sweep(int number, Words options = {},
             int code = 0) const {  // NOLINT(modernize-use-nodiscard)
    options.insert(options.begin(), {"sweep", "s.json"});
    return week(number, std::move(options), code);
  }

  [[nodiscard]] Json summary(Words options = {}) const {
    options.insert(options.begin(), "summary");
    return week(1, std::move(options), 0);
  }

  /// One key of each object.
  static Json each(const Json& rows, const std::string& key) {
    Json values = Json::array();
    for (const Json& row : rows) values.push_back(row.at(key));
    return values;
  }
};

}  // namespace support
