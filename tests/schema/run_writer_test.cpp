#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/layout/stored_series.hpp>
#include <lockstep/schema/merger.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/schema/values/batch_buffer.hpp>
#include <lockstep/schema/values/text.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <support/expect.hpp>
#include <support/scratch.hpp>

namespace lockstep::detail::schema {
namespace {

struct Storing : testing::Test {
  support::Scratch scratch;
  std::string file = scratch / "runs.db";

  // A run with one row, of sevens, at tick 3.
  void store(const TableLayout& layout) const {
    const std::array tables{&layout};
    RunWriter writer(Store(file), {.model = "m"}, tables);
    const std::int64_t integer = 7;
    const double real = 7;
    const std::array ticks{TickMark{3, 1}};
    writer.append(layout, {{layout.columns.size(), {&integer, &real, "7777777", {}}}, ticks, 0, 1});
    writer.commit({3, "digest", "{}"}, 0);
    writer.end("finished", {}, wall_time());
  }

  [[nodiscard]] support::Json sql(const std::string& statement) const {
    return support::Sql(file)(statement);
  }
};

TEST_F(Storing, LaterRunsMayAddColumns) {
  store({"t", {{"a", SqlType::integer}}});
  store({"t", {{"b", SqlType::real}, {"a", SqlType::integer}}});
  EXPECT_EQ(sql("SELECT * FROM t").dump(), "[[1,3,7,null],[2,3,7,7.0]]");
  EXPECT_THAT(scratch.files(), ElementsAre("runs.db"));
}

TEST_F(Storing, AClashWithWhatIsStoredIsRefusedAndAddsNothing) {
  store({"t", {{"a", SqlType::integer}}});
  std::ignore = sql("CREATE TABLE notes (text)");
  store({"samples_s", {{"agent", SqlType::integer}}, Destination::samples});
  for (const TableLayout& clash : std::vector<TableLayout>{{"samples_s", {{"a", SqlType::integer}}},
                                                           {"Notes", {{"a", SqlType::integer}}}}) {
    EXPECT_THAT(error_of<Refusal>([&] { store(clash); }), HasSubstr("cannot"));
  }
  EXPECT_EQ(sql("SELECT * FROM t, (SELECT count(*) FROM runs)"), "[[1, 3, 7, 2]]"_json);
}

TEST(Layout, NamesThatNoFileCouldHoldAreRefused) {
  const ColumnLayout a{"a", SqlType::real};
  for (const TableLayout& bad : std::vector<TableLayout>{{"Runs", {a}},
                                                         {"_t", {a}},
                                                         {"sqlite_t", {a}},
                                                         {"", {a}},
                                                         {"t", {}},
                                                         {"t", {{"Tick", SqlType::real}}},
                                                         {"t", {a, {"A", SqlType::real}}}}) {
    EXPECT_THROW(check(bad), Refusal) << bad.name;
  }
}

// Gaps, long and short stretches, repeats and ticks that fail take different ways into the file.
TEST_F(Storing, SamplesOfAnyAgentsReadBackAndMerge) {
  const TableLayout layout{
      "samples_s", {{"agent", SqlType::integer}, {"v", SqlType::integer}}, Destination::samples};
  Random random(1);
  support::Json expected = support::Json::array();
  for (int run = 1; run <= 4; ++run) {
    RunWriter writer(Store(file), {.model = "m"}, {});
    for (std::int64_t tick = 0; tick < 12; ++tick) {
      const bool kept = random.bernoulli(0.7);
      const double gaps = std::array{0.0, 0.02, 0.5}.at(random.below(3));
      std::int64_t agent = std::array<std::int64_t, 4>{-20, 0, 1000, 1LL << 40}.at(random.below(4));
      writer.open_tick();
      for (int batch = 0; batch < 3; ++batch) {
        BatchBuffer rows(layout.columns);
        for (std::int64_t count = random.integer(1, 400); count > 0; --count) {
          agent += random.bernoulli(gaps) ? random.integer(0, 40) : 1;
          rows.add(0, agent);
          rows.add(1, std::ssize(expected));
          rows.end_row(tick);
          if (kept) expected.push_back({run, tick, agent, expected.size()});
        }
        writer.append(layout, rows.view());
      }
      writer.close_tick(kept);
    }
    writer.commit({}, 0);
    writer.end("finished", {}, wall_time());
  }
  Merger(Store(scratch / "copy.db")).merge(file);
  for (const std::string& name : {file, scratch / "copy.db"}) {
    const support::Sql db(name);
    EXPECT_TRUE(db("SELECT * FROM samples_s") == expected);
    const support::Json& row = expected[random.below(expected.size())];
    EXPECT_THAT(db("SELECT * FROM samples_s WHERE agent = " + row[2].dump()),
                testing::Contains(row));
  }
}

TEST(Text, BytesThatAreNotUtf8AreSpelledOut) {
  EXPECT_EQ(readable("caf\u00e9 \U0001F41C"), "caf\u00e9 \U0001F41C");
  // Latin-1, a character that is cut short, a surrogate, and a needlessly long form.
  EXPECT_EQ(readable("\xe9t \xe2\x82 \xed\xa0\x80 \xc0\xaf"),
            R"(\xe9t \xe2\x82 \xed\xa0\x80 \xc0\xaf)");
}

TEST_F(Storing, AFileThatIsNotOursOrIsNewerIsLeftUntouched) {
  store({"t", {{"a", SqlType::integer}}});
  std::ignore = sql("PRAGMA user_version = 3");
  support::Sql(scratch / "other.db")("CREATE TABLE theirs (a)");
  scratch.write("text.db", "Some notes, and long enough to fill the place of a header.");
  for (const char* name : {"runs.db", "other.db", "text.db"}) {
    const std::string before = support::read_file(scratch / name);
    EXPECT_THAT(error_of<Refusal>([&] { RunWriter(Store(scratch / name), {.model = "m"}, {}); }),
                HasSubstr(name));
    EXPECT_THAT(error_of<Refusal>([&] { Archive(scratch / name); }), HasSubstr(name));
    EXPECT_TRUE(support::read_file(scratch / name) == before) << name;
  }
}

TEST_F(Storing, ARunIsCrashedOnlyOnceItsWriterIsGone) {
  const auto status = [&] {
    const Archive archive(file);
    Rows rows = archive.query("SELECT status FROM runs WHERE id = 1");
    return rows.next() ? std::string(rows.text(0)) : "";
  };
  {
    const RunWriter writer(Store(file), {.model = "m"}, {});
    store({"t", {{"a", SqlType::integer}}});
    EXPECT_EQ(status(), "running");
  }
  EXPECT_EQ(status(), "crashed");
  store({"t", {{"a", SqlType::integer}}});
  EXPECT_EQ(sql("SELECT status FROM runs"), R"([["crashed"], ["finished"], ["finished"]])"_json);
}

}  // namespace
}  // namespace lockstep::detail::schema
