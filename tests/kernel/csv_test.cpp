#include <fmt/format.h>

#include <array>
#include <lockstep/core/errors.hpp>
#include <lockstep/values/input/csv.hpp>
#include <lockstep/values/numbers/random.hpp>
#include <support/expect.hpp>

namespace lockstep::detail {
namespace csv_test {  // A unity build shares the unnamed namespace with other files.
namespace {

using detail::Csv;
using Grid = std::vector<std::vector<std::string>>;  // The names, and then the rows.
using Cases = std::vector<std::pair<std::string, std::string>>;

Grid grid_of(std::string_view text) {
  const Csv csv(text);
  Grid grid{csv.names()};
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    std::vector<std::string>& cells = grid.emplace_back();
    for (std::size_t column = 0; column < csv.names().size(); ++column) {
      cells.push_back(csv.number(row, column).value_or(std::string(csv.text(row, column))));
    }
  }
  return grid;
}

// Such as "a|b / 1|2", or the refusal.
std::string reading_of(std::string_view text) try {
  std::vector<std::string> rows;
  for (const auto& row : grid_of(text)) rows.push_back(fmt::to_string(fmt::join(row, "|")));
  return fmt::to_string(fmt::join(rows, " / "));
} catch (const InputError& error) {
  return fmt::format("refused: {}", error.what());
}

void expect_readings(const Cases& cases) {
  for (const auto& [text, reading] : cases) EXPECT_EQ(reading_of(text), reading) << text;
}

void expect_refusals(const Cases& cases) {
  for (const auto& [text, why] : cases) {
    EXPECT_THAT(reading_of(text), testing::StartsWith("refused: " + why)) << text;
  }
}

TEST(Csv, ReadsOneTableAsManyToolsSaveIt) {
  for (const char* text : {
           "a,b\n1.5,2\n3,4",
           "\uFEFFa,b\r\n1.5,2\r\n3,4\r\n",
           "a,b\r1.5,2\r3,4\r",
           " a , \"b\" \n 1.5,\t2\u00A0\n\"3\",4\n",
           "a\tb\n1.5\t2\n3\t4\n",
           "a;b\n1,5;2\n3;4\n",
           "a,b\n\"1,5\",2\n3,4\n",
           "sep=;\na;b\n1,5;2\n3;4\n",
           "sep=|\r\na|b\r\n1.5|2\r\n3|4\r\n",
           ",a,b\n0,1.5,2\n1,3,4\n",
           "\"\";\"a\";\"b\"\n\"1\";1,5;2\n\"2\";3;4\n",
           "\"a\" \"b\"\n\"7\" 1.5 2\n\"9\" 3 4\n",
           "a,b\n1,1.5,2\n2,3,4\n",
           "a\tb\nlow\t1.5\t2\nhigh\t3\t4\n",
           "\n,,\na,b\n\n1.5,2\n,\n  \n3,4\n,,,\n",
           "a,b,,\n1.5,2,,\n3,4\n",
           ";;;\n;a;;b\n;1,5;;2\n;3;;4\n",
           "Design\na,b\n1.5,2\n3,4\n",
           "Design;\nMarch 3, 2024;\n;\na;b\n1,5;2\n3;4\n",
           "Design, by me, today\na,b\n1.5,2\n3,4\n",
           "# one, \"two\n# three, four\na,b\n1.5,2\n3,4\n",
           "# made by hand\n# a,b\n1.5,2\n3,4\n",
           "# a b\n1.5 2\n3 4\n",
           "# a,b\n1.5 2\n3 4\n",
           "My first design\n    a   b\n  1.5   2 \n    3   4\n",
       }) {
    EXPECT_EQ(reading_of(text), "a|b / 1.5|2 / 3|4") << text;
  }
}

TEST(Csv, UndoesQuotesAndCountsTheLinesInThem) {
  const Csv csv("Title\n\nnote,rate\r\n\" a \"\"b\"\",\r\nc\",1\r\n\r\n5\" disk,2\r\n");
  EXPECT_EQ(csv.text(0, 0), " a \"b\",\nc");
  EXPECT_EQ(csv.text(1, 0), "5\" disk");
  EXPECT_EQ(csv.place(1, 1), "line 7, column 'rate'");
}

TEST(Csv, ReadsOneColumn) {
  expect_readings({{"growth rate\n0.5\n\n1.125\n", "growth rate / 0.5 / 1.125"},
                   {"x\n0,5\n2\n1,125\n", "x / 0.5 / 2 / 1.125"},
                   {"x;\n1,5;\n2,5;\n", "x / 1.5 / 2.5"},
                   {"full name\nAda King\nAlan Turing\n", "full name / Ada King / Alan Turing"},
                   {"# x\n1\n2\n", "x / 1 / 2"},
                   {",x\n0,a\n1,b\n", "x / a / b"},
                   {"\"x\"\n\"1\" 5\n\"2\" 6\n", "x / 5 / 6"},
                   {"x\n1\n\"\"\n2\n", "x / 1 /  / 2"},
                   {"x", "x"}});
}

TEST(Csv, NeverTakesARowForATitleOrAComment) {
  expect_readings({{"mode\nauto\n1\n2\n", "mode / auto / 1 / 2"},
                   {"colour,n\n#fff,1\n#000,2\n", "colour|n / #fff|1 / #000|2"},
                   {"a,b,c\nx,,\np,q,r\n1,2,3\n", "a|b|c / x|| / p|q|r / 1|2|3"},
                   {"# a,b\n#N/A,1\n2,3\n", "a|b / #N/A|1 / 2|3"},
                   {"#,a\n1,2\n", "#|a / 1|2"},
                   {"Title\n\na,b\nx,y\nz,w\n", "a|b / x|y / z|w"}});
  expect_refusals({{"Title\na,b\nx,y\nz,w\n", "line 2, column 2: the row has 2 cells"},
                   {"a,b\nx,y,z\n1,2,3\n", "line 2, column 3: the row has 3 cells"},
                   {"x\n1\na,b\n2,3\n", "line 3, column 2: the row has 2 cells"},
                   {"1,2\na,b,c\n3,4,5\n", "line 1: there is no header"},
                   {"# a,b\nx,y\nz,w\n", "line 1: this may be the header, or a comment"},
                   {"Design, final\na,b\n1,2\n3,4\n", "line 1: this may be the header, or a title"},
                   {"My design\nx\n1\n2\n", "line 1: this may be the header, or a title"}});
}

TEST(Csv, RefusesWhatIsWrongWithItsPlace) {
  expect_refusals({
      {"", "line 1: there is no table"},
      {"# only this\n;;\n", "line 1: there is no table"},
      {"a,b\n1,2\n3\n", "line 3, column 'b': the row has 1 cell, but the header in line 1"},
      {"a,b\n1,2,3\n", "line 2, column 3: the row has 3 cells"},
      {"a,b\n0,5,2\n0,7,3\n", "line 2, column 3: the row has 3 cells"},
      {"a;b\n1,5;2\n2,5\n", "line 3, column 'b': the row has 1 cell"},
      {"a b\n1\n2 3\n", "line 2, column 'b': the row has 1 cell"},
      {"a,b\n1,2\n# end\n", "line 3, column 'b': the row has 1 cell"},
      {"a,,c\n1,2,3\n", "line 2, column 2: '2' has no name"},
      {"a,b\n1,\"2\n3,4\n", "line 2, column 'b': a quote is opened and never closed"},
      {"a;\"b\n1;2\n", "line 1, column 2: a quote is opened and never closed"},
      {"a,b\n\"x,1\n\"y\",2\n", "line 2, column 'a': text follows the closing quote"},
      {"a,b, a\n1,2,3\n", "line 1, column 3: the name 'a' appears twice"},
      {"1,2\n3,4\n", "line 1: there is no header"},
      {"1e-1 2e-1\n3e-1 4e-1\n", "line 1: there is no header"},
      {"ring,2\nstar,4\n", "line 1: there is no header"},
      {"x\n1,5\n2,5\n", "line 2: the comma may be a decimal mark or follow a row name"},
      {"a\ncaf\xE9\n", "line 2: this is not UTF-8"},
      {std::string("a\0\n\0", 4), "line 1: this is not UTF-8"},
  });
}

TEST(Csv, SpellsNumbersPlainly) {
  const Cases numbers{{"+007", "7"},         {"-.5", "-0.5"},
                      {"5.", "5"},           {"1,5E+03", "1.5e+03"},
                      {"1.234,5", "1234.5"}, {"1,234,567", "1234567"},
                      {"1'234.5", "1234.5"}, {"1\u202F234,5", "1234.5"},
                      {"\u22122", "-2"},     {"Inf", "inf"},
                      {"-Inf", "-inf"},      {"18446744073709551615", "18446744073709551615"}};
  for (const auto& [cell, plain] : numbers) {
    EXPECT_EQ(Csv("a;b\n0;" + cell).number(0, 1), plain) << cell;
  }
  for (const std::string cell : {"", "NaN", "-", ".", "1e", "e5", "1.2.3", "0x10", "5%", "info"}) {
    EXPECT_EQ(Csv("a;b\n0;" + cell).number(0, 1), std::nullopt) << cell;
  }
}

TEST(Csv, LetsOtherCellsTellThousandsFromDecimals) {
  expect_readings({{"a,b\n1.234,2\n", "a|b / 1.234|2"},
                   {"a,b\n\"1,234\",0.5\n", "a|b / 1234|0.5"},
                   {"a,b\n\"1,2\",0.5\n", "a|b / 1,2|0.5"},
                   {"a;b\n1.234;0,5\n1,234;1\n", "a|b / 1234|0.5 / 1.234|1"},
                   {"a;b\n1.234;0,5\n0.5;1,234\n", "a|b / 1.234|0.5 / 0.5|1.234"}});
  expect_refusals({{"a,b\n\"1,234\",2\n", "line 2, column 'a': '1,234' may have a decimal mark"},
                   {"a;b\n1.234;2\n", "line 2, column 'a': '1.234' may have"},
                   {"a\tb\n1,234\t2\n", "line 2, column 'a': '1,234' may have"},
                   {"a,b\n1.234,\"1,2\"\n", "line 2, column 'a': '1.234' may have"}});
}

TEST(Csv, KnowsMissingValues) {
  for (const std::string cell : {"", "\"\"", " NA", "NaN", "nan", "N/A", "#N/A", "null", "NULL"}) {
    EXPECT_TRUE(Csv("a,b\n0," + cell).is_missing(0, 1)) << cell;
  }
  EXPECT_FALSE(Csv("a\n0").is_missing(0, 0));
  EXPECT_FALSE(Csv("a\nnone").is_missing(0, 0));
}

std::string random_text(Random& random, const std::vector<std::string>& pieces, int most) {
  std::string text;
  for (auto n = random.below(most); n > 0; --n) text += random.pick(pieces);
  return text;
}

// Words alone are common, since they are what can be taken for a title.
Grid random_grid(Random& random) {
  Grid grid(2 + random.below(5));
  for (auto column = 2 + random.below(4); column > 0; --column) {
    grid[0].push_back(fmt::format("c{}", column));
    for (std::size_t row = 1; row < grid.size(); ++row) {
      grid[row].push_back(
          random.below(3) == 0
              ? fmt::format("{}.5", random.below(2000))
              : "w" + random_text(random, {",", ";", "\t", "\"", "\n", " ", "#", "é"}, 3) + "z");
    }
  }
  return grid;
}

std::string saved_cell(const std::string& cell, char separator, bool quotes_all) {
  const bool is_quoted =
      quotes_all || cell.find_first_of({separator, '"', '\n'}) != std::string::npos;
  std::string saved;
  for (const char letter : cell) {
    saved.append(letter == '"' ? 2 : 1, letter == '.' && separator == ';' ? ',' : letter);
  }
  return is_quoted ? '"' + saved + '"' : saved;
}

std::string saved_somehow(const Grid& grid, Random& random) {
  const auto chance = [&] { return random.below(3) == 0; };
  const char separator = ",;\t"[random.below(3)];
  const std::string end = std::array{"\n", "\r\n", "\r"}[random.below(3)];
  const std::string padding(random.below(3), separator);
  const bool quotes_all = chance();
  const bool names_rows = chance();
  std::string text = chance() ? "\uFEFF" : "";
  if (chance()) text += "# a comment" + end;
  if (chance()) text += "A title" + padding + end + end;
  for (std::size_t row = 0; row < grid.size(); ++row) {
    std::vector<std::string> cells;
    if (names_rows) cells.push_back(row == 0 ? "" : std::to_string(row));
    for (const std::string& cell : grid[row])
      cells.push_back(saved_cell(cell, separator, quotes_all));
    text += fmt::format("{}{}{}", fmt::join(cells, std::string(1, separator)), padding, end);
    if (chance()) text += padding + end;
  }
  return text;
}

TEST(Csv, AnyTableSurvivesAnyWayOfSavingIt) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Grid grid = random_grid(random);
    const std::string text = saved_somehow(grid, random);
    SCOPED_TRACE(text);
    ASSERT_NO_THROW(ASSERT_EQ(grid_of(text), grid)) << reading_of(text);
  }
}

TEST(Csv, AnyTextIsReadOrRefusedWithItsLine) {
  const std::vector<std::string> pieces{"a", "b",  "1",  "234", ".", ",",  ";",    "\t",
                                        " ", "\n", "\n", "\r",  "#", "\"", "sep=", "é"};
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string text = random_text(random, pieces, 24);
    const std::string reading = reading_of(text);
    EXPECT_EQ(reading.starts_with("refused: "), reading.starts_with("refused: line ")) << text;
  }
}

}  // namespace
}  // namespace csv_test
}  // namespace lockstep::detail
