#include <lockstep/core/errors.hpp>
#include <lockstep/values/input/params.hpp>
#include <nlohmann/json.hpp>
#include <support/expect.hpp>
// After GoogleTest.
#include <rapidcheck/gtest.h>

namespace lockstep::detail {
namespace {

enum class Mode : std::uint8_t { calm, wild };
constexpr auto enum_names(Mode /*tag*/) { return std::array{"calm", "wild"}; }

struct Stop {
  std::string place;
  static constexpr auto params = lockstep::params(param("place", &Stop::place).required());
};

struct Params {
  std::int64_t big = 0;
  std::uint8_t small = 1;
  double rate = 0.5;
  bool flag = false;
  Mode mode = Mode::calm;
  std::vector<double> weights;
  std::map<std::string, std::vector<Stop>> routes;

  static constexpr auto params =
      lockstep::params(param("big", &Params::big), param("small", &Params::small),
                       param("rate", &Params::rate).range(0, 1), param("flag", &Params::flag),
                       param("mode", &Params::mode), param("weights", &Params::weights),
                       param("routes", &Params::routes));
};

Params read(const std::string& text) { return read_params<Params>({parse_json(text), ""}); }

TEST(Params, TakeWholeNumbersInAnyFormAndKeepTheirDefaults) {
  const Params params =
      read("\xEF\xBB\xBF{\"big\": 1e6, // a comment\r\n \"small\": 100.0, \"rate\": 1}");
  EXPECT_EQ(params.big, 1'000'000);
  EXPECT_EQ(params.small, 100);
  EXPECT_EQ(params.rate, 1);
  EXPECT_EQ(params.mode, Mode::calm);
}

TEST(Params, RefuseWhatWouldBeMisreadAndNameThePlace) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"small": 2.7})", "small: must be a whole number, not 2.7"},
      {R"({"small": -1})", "small: must be from 0 to 255, not -1"},
      {R"({"big": 9223372036854775808})", "big: must be from"},
      {R"({"big": 1e30})", "big: must be from"},
      {R"({"big": 9007199254740993.0})", "plain digits"},
      {R"({"rate": 1.5})", "rate: must be from 0 to 1, not 1.5"},
      {R"({"rate": "0.5"})", "rate: must be a number"},
      {R"({"flag": 1})", "flag: must be true or false"},
      {R"({"mode": "wilde"})", "did you mean 'wild'?"},
      {R"({"raet": 1})", "did you mean 'rate'?"},
      {R"({"routes": {"a": [{"place": "x"}, {}]}})", "routes.a[1]: 'place' is missing"},
      {R"({"routes": {"a": [1, {"place": "x", "place": "y"}]}})",
       "routes.a[1].place: the key appears twice"},
      {"{\n\"big\": 1,}", "line 2"},
      {std::string(100'000, '['), "nested more than 64"},
      {"[]", "must be an object"}};
  for (const auto& bad : cases)
    EXPECT_THAT(error_of<InputError>([&] { read(bad.first); }), HasSubstr(bad.second));
}

RC_GTEST_PROP(Params, AreWrittenSoThatTheyReadBackExactly,
              (std::int64_t big, const std::vector<double>& weights)) {
  Params params;
  params.big = big;
  params.weights = weights;
  params.mode = Mode::wild;
  params.routes["é\"\n"] = {{"a\\b"}};
  std::string text;
  write_value(params, text);
  Params back = read(text);
  RC_ASSERT(back.big == big && back.weights == weights && back.mode == Mode::wild);
  RC_ASSERT(back.routes["é\"\n"].at(0).place == "a\\b");
}

}  // namespace
}  // namespace lockstep::detail
