#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <support/expect.hpp>
#include <support/scratch.hpp>

namespace lockstep::schema {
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
    writer.end("finished", "");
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
  for (const TableLayout& clash :
       std::vector<TableLayout>{{"t", {{"new", SqlType::real}, {"a", SqlType::real}}},
                                {"t", {{"A", SqlType::integer}}},
                                {"T", {{"a", SqlType::integer}}},
                                {"notes", {{"a", SqlType::integer}}}}) {
    EXPECT_THAT(error_of<Refusal>([&] { store(clash); }), HasSubstr("cannot"));
  }
  EXPECT_EQ(sql("SELECT * FROM t, (SELECT count(*) FROM runs)"), "[[1, 3, 7, 1]]"_json);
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

TEST_F(Storing, SelectingOneTickOfOneRunScansNothing) {
  store({"t", {{"a", SqlType::integer}}});
  for (const std::string view : {"t", "metrics", "messages", "fingerprints"}) {
    const std::string plan =
        sql("EXPLAIN QUERY PLAN SELECT * FROM " + view + " WHERE run = 1 AND tick = 3").dump();
    EXPECT_THAT(plan,
                testing::AllOf(HasSubstr("(run=? AND tick=?)"), testing::Not(HasSubstr("SCAN"))));
  }
}

TEST_F(Storing, AFileThatIsNotOursOrIsNewerIsLeftUntouched) {
  store({"t", {{"a", SqlType::integer}}});
  std::ignore = sql("PRAGMA user_version = 2");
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
}  // namespace lockstep::schema
