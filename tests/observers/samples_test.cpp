#include <cmath>
#include <support/studio.hpp>

namespace lockstep::detail {
namespace {

using Samples = support::StudioTest;

struct Counter {
  std::int64_t count = 0;
  static constexpr auto fields = lockstep::fields(field("count", &Counter::count));
  void step() { ++count; }
};

enum class Health : std::uint8_t { well, ill };
constexpr auto enum_names(Health /*tag*/) { return std::array{"well", "ill"}; }
enum class Code : std::int8_t { minus = -3 };

struct Mixed {
  bool flag = true;
  float ratio = 0.25;
  Health health = Health::ill;
  Code code = Code::minus;
  std::string text;
  Address friend_of{7};
  std::vector<std::vector<double>> grid{{1, 0.1}, {}, {INFINITY, NAN}};
  std::vector<std::string> words{"a\"b"};

  static constexpr auto fields =
      lockstep::fields(field("flag", &Mixed::flag), field("ratio", &Mixed::ratio),
                       field("health", &Mixed::health), field("code", &Mixed::code),
                       field("text", &Mixed::text), field("friend_of", &Mixed::friend_of),
                       field("grid", &Mixed::grid), field("words", &Mixed::words));
};

struct Extreme {
  std::int64_t whole = 0;
  double real = 0;
  static constexpr auto fields =
      lockstep::fields(field("select", &Extreme::whole), field("a \"b\"); --", &Extreme::real));
};

TEST_F(Samples, EachValueMatchesItsTicksLabel) {
  sim.launch<Counter>(3, role);
  sim.activate<&Counter::step>(role);
  watch("samples", "{}", {.every = 7, .from = 2});
  record(20);
  EXPECT_EQ(sql("SELECT tick, min(count), max(count), sum(agent) FROM samples_r GROUP BY tick"),
            "[[2,2,2,6], [9,9,9,6], [16,16,16,6], [20,20,20,6]]"_json);
}

TEST_F(Samples, EveryKindOfFieldGetsATypedColumn) {
  sim.launch<Mixed>(1, role);
  watch("samples");
  record(0);
  EXPECT_EQ(
      sql("SELECT * FROM samples_r"),
      R"([[1, 0, 1, 1, 0.25, "ill", -3, "", 7, "[[1.0,0.1],[],[1e999,null]]", "[\"a\\\"b\"]"]])"_json);
  EXPECT_EQ(sql("SELECT json_valid(grid), words ->> 0 FROM samples_r"), R"([[1, "a\"b"]])"_json);
}

TEST_F(Samples, ExtremeNumbersAndAwkwardNamesSurvive) {
  using Limits = std::numeric_limits<std::int64_t>;
  const std::vector<Extreme> values{{(1LL << 53) + 1, 0.1 + 0.2},
                                    {Limits::max(), HUGE_VAL},
                                    {Limits::min(), -HUGE_VAL},
                                    {0, 5e-324},
                                    {1, NAN}};
  for (const Extreme& value : values) sim.launch(value, role);
  watch("samples", R"({"name": "it's \"{odd}\""})");
  record(0);
  const support::Json rows =
      sql(R"sql(SELECT "select", "a ""b""); --" FROM "samples_it's ""{odd}""")sql");
  ASSERT_EQ(rows.size(), values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    EXPECT_EQ(rows[i][0].dump(), std::to_string(values[i].whole));
    EXPECT_EQ(rows[i][1],
              std::isnan(values[i].real) ? support::Json() : support::Json(values[i].real));
  }
}

TEST_F(Samples, TextThatChangesLaterIsStoredAsItWas) {
  sim.launch<Mixed>(1, role);
  sim.activate<Mixed>(role, [](Mixed& agent) {
    agent.text += std::string("x\0", 2);
    agent.words.clear();
  });
  watch("samples", R"({"fields": ["text", "words"]})");
  record(2);
  EXPECT_EQ(sql("SELECT text, length(words) FROM samples_r"),
            R"([["", 8], ["x\u0000", 2], ["x\u0000x\u0000", 2]])"_json);
}

TEST_F(Samples, ATypeThatIsBornLateIsRecordedFromThen) {
  sim.launch(Counter{5}, role);
  sim.declare<Mixed>();
  at(50, [&] { sim.launch<Mixed>(1, role); });
  watch("samples", R"({"name": "listed", "fields": ["count", "ratio"]})");
  watch("samples", R"({"name": "found"})");
  record(52);
  for (const std::string view : {"samples_listed", "samples_found"}) {
    EXPECT_EQ(sql("SELECT tick, agent, count, ratio FROM " + view + " WHERE tick IN (50, 51)"),
              "[[50,1,5,null], [51,1,5,null], [51,2,null,0.25]]"_json);
  }
}

TEST_F(Samples, ASubsetIsFixedAndLosesItsDead) {
  sim.launch<Counter>(1000, role);
  at(1, [&] {
    for (std::int64_t id = 1; id <= 500; ++id) sim.kill({id});
    sim.launch<Counter>(500, role);
  });
  watch("samples", R"({"subset": 40})");
  record(2);
  EXPECT_EQ(sql("SELECT count(DISTINCT agent), sum(tick = 1) FROM samples_r"), "[[40, 40]]"_json);
  const support::Json survivors = sql("SELECT agent FROM samples_r WHERE tick = 2");
  EXPECT_EQ(survivors, sql("SELECT agent FROM samples_r WHERE tick = 0 AND agent > 500"));
  EXPECT_NEAR(static_cast<double>(survivors.size()), 20, 12);
}

TEST_F(Samples, AWatcherWithNothingToSampleLeavesAnEmptyView) {
  sim.declare<Counter>();
  watch("samples", R"({"fields": ["count"]})");
  EXPECT_EQ(record(3).status, Status::finished);
  EXPECT_THAT(sql("SELECT count FROM samples_r"), IsEmpty());
}

TEST_F(Samples, ARoleMustBeUnambiguous) {
  sim.role("h", "r");
  EXPECT_THAT(error_of<InputError>([&] { watch("samples", R"({"role": "r"})"); }),
              HasSubstr("group=g,role=r or group=h,role=r"));
}

}  // namespace
}  // namespace lockstep::detail
