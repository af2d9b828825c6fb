#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <boost/spirit/home/x3.hpp>
#include <limits>
#include <lockstep/core/errors.hpp>
#include <lockstep/values/input/csv.hpp>
#include <set>
#include <span>
#include <utility>

namespace lockstep::detail {
namespace csv_reading {  // A unity build shares the unnamed namespace with other files.
namespace {

namespace x3 = boost::spirit::x3;

constexpr char no_separator = '\n';  // A file of one column.
constexpr std::string_view no_break_space = "\u00A0";

[[noreturn]] void refuse(std::size_t line, std::string_view why) {
  throw InputError(fmt::format("line {}: {}", line, why));
}

bool has(std::string_view text, char letter) { return text.find(letter) != std::string_view::npos; }

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {{" "}, {"\t"}, no_break_space}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::size_t line_breaks(std::string_view text) {
  std::size_t count = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter == '\r' || (letter == '\n' && previous != '\r')) ++count;
    previous = letter;
  }
  return count;
}

std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

void require_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto next = text.begin(); next != text.end();) {
    const std::string_view before(text.begin(), next);
    const utf::code_point letter = utf::utf_traits<char>::decode(next, text.end());
    if (letter != 0 && utf::is_valid_codepoint(letter)) continue;
    refuse(line_breaks(before) + 1, "this is not UTF-8 text; save the file as CSV in UTF-8");
  }
}

// Parses what it can at the start of the text, and takes that off.
bool take(std::string_view& text, const auto& parser) {
  auto next = text.begin();
  if (!x3::parse(next, text.end(), parser)) return false;
  text = {next, text.end()};
  return true;
}

// The parser, which also keeps the text that it matched.
auto into(std::string_view& match, const auto& parser) {
  return x3::raw[parser][(
      [&match](auto& context) { match = {x3::_attr(context).begin(), x3::_attr(context).end()}; })];
}

// Numbers

bool means_missing(std::string_view text) {
  constexpr std::array<std::string_view, 9> spellings{"",    "NA",   "NaN",  "nan", "n/a",
                                                      "N/A", "#N/A", "null", "NULL"};
  return std::ranges::find(spellings, trimmed(text)) != spellings.end();
}

// The number in plain spelling, if the text is one with this decimal mark.
std::optional<std::string> read_number(std::string_view text, char decimal_mark) {
  const auto digit = x3::char_('0', '9');
  const auto thousands_mark =
      x3::lit(decimal_mark == '.' ? ',' : '.') | ' ' | '\'' | "\u2019" | "\u00A0" | "\u202F";
  const auto grouped = x3::char_('1', '9') >> x3::repeat(0, 2)[digit] >>
                       +(thousands_mark >> x3::repeat(3)[digit]) >> !digit;
  const auto infinity = (x3::lit("inf") | "Inf" | "INF") >> -x3::lit("inity") >> x3::eoi;

  text = trimmed(text);
  std::string plain = take(text, x3::lit('-') | "\u2212") ? "-" : "";
  if (plain.empty()) take(text, x3::lit('+'));
  if (take(text, infinity)) return plain + "inf";

  std::string_view whole;
  std::string_view fraction;
  std::string_view exponent;
  const bool is_grouped = take(text, into(whole, grouped));
  if (!is_grouped) take(text, into(whole, *digit));
  take(text, decimal_mark >> into(fraction, *digit));
  if (!is_grouped) {
    take(text, (x3::lit('e') | 'E') >> into(exponent, -(x3::lit('+') | '-') >> +digit));
  }
  if (!text.empty() || (whole.empty() && fraction.empty())) return std::nullopt;

  take(whole, *x3::lit('0'));
  if (whole.empty()) plain += '0';
  for (const char letter : whole) {
    if (letter >= '0' && letter <= '9') plain += letter;
  }
  if (!fraction.empty()) plain.append(".").append(fraction);
  if (!exponent.empty()) plain.append("e").append(exponent);
  return plain;
}

// Records

struct Cell {
  std::string_view text;  // Within any quotes, but with inner ones still doubled.
  bool is_quoted = false;

  [[nodiscard]] bool is_filled() const { return !trimmed(text).empty(); }
  [[nodiscard]] bool is_number() const { return read_number(text, '.') || read_number(text, ','); }
  [[nodiscard]] bool is_word() const { return !means_missing(text) && !is_number(); }

  void append_to(std::string& out) const {
    if (!is_quoted) {
      out += text;
      return;
    }
    for (std::string_view rest = text; !rest.empty();) {
      const char letter = rest.front();
      out += letter == '\r' ? '\n' : letter;
      rest.remove_prefix(letter == '"' || rest.starts_with("\r\n") ? 2 : 1);
    }
  }
};

struct Record {
  std::vector<Cell> cells;
  std::size_t line = 0;
  std::string_view onward;  // The text from this record to the end of the file.
  std::string_view fault;   // Of the last cell. It may only mean that the separator is another.

  [[nodiscard]] std::size_t size() const { return cells.size(); }

  // The size without empty cells at the end, with which spreadsheets pad rows.
  [[nodiscard]] std::size_t width() const {
    std::size_t width = size();
    while (width > 0 && !cells[width - 1].is_filled()) --width;
    return width;
  }

  [[nodiscard]] std::size_t filled() const {
    return std::ranges::count_if(cells, &Cell::is_filled);
  }
  [[nodiscard]] bool has_number() const { return std::ranges::any_of(cells, &Cell::is_number); }

  [[nodiscard]] bool has_only_words() const {
    return std::ranges::all_of(
        cells, [](const Cell& cell) { return !cell.is_filled() || cell.is_word(); });
  }

  [[nodiscard]] bool fits(std::size_t columns) const {
    return fault.empty() && size() >= columns && width() <= columns;
  }
};

// Splits text into records. The separator ' ' stands for any run of spaces and tabs.
class Scanner {
 public:
  Scanner(std::string_view text, std::size_t line, char separator)
      : rest_(text), line_(line), separator_(separator) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  void read(Record& record) {
    record.cells.clear();
    record.line = line_;
    record.onward = rest_;
    do {
      record.fault = read_cell(record.cells.emplace_back());
    } while (record.fault.empty() && take_separator());
    skip_line();
  }

  // Takes the next line if it starts with '#'. Quotes mean nothing in it.
  std::optional<Record> read_comment() {
    if (!rest_.starts_with('#') || rest_.starts_with("#N/A")) return std::nullopt;
    Record comment;
    Scanner(first_line(rest_), line_, separator_).read(comment);
    comment.onward = rest_;
    skip_line();
    return comment;
  }

  void skip_line() {
    take(rest_, *(x3::char_ - x3::eol) >> -x3::eol);
    ++line_;
  }

 private:
  // Returns the fault, if there is one.
  std::string_view read_cell(Cell& cell) {
    const auto blanks = *(x3::lit(' ') | x3::lit(separator_ == '\t' ? ' ' : '\t'));
    const auto end = x3::lit(separator_) | x3::lit(separator_ == ' ' ? '\t' : separator_) | x3::eol;
    take(rest_, blanks);
    cell.is_quoted = rest_.starts_with('"');
    if (!cell.is_quoted) {
      take(rest_, into(cell.text, *(x3::char_ - end)));
      cell.text = trimmed(cell.text);
      return {};
    }
    if (!take(rest_, '"' >> into(cell.text, *(~x3::char_('"') | "\"\"")) >> '"')) {
      cell = {.text = first_line(rest_)};
      return "a quote is opened and never closed";
    }
    line_ += line_breaks(cell.text);
    if (take(rest_, &end) || take(rest_, blanks >> &(end | x3::eoi))) return {};
    return "text follows the closing quote; close each quote, and double those within a cell";
  }

  bool take_separator() {
    if (separator_ == no_separator) return false;
    if (separator_ != ' ') return take(rest_, x3::lit(separator_));
    return take(rest_, +(x3::lit(' ') | '\t') >> !(x3::eol | x3::eoi));
  }

  std::string_view rest_;
  std::size_t line_;
  char separator_;
};

// Where the table starts, and what separates its cells

using Records = std::span<const Record>;

// The top of the file, as one separator splits it.
struct Layout {
  char separator = ',';
  std::size_t titles = 0;
  Record header;
  std::vector<Record> rows;       // The first few.
  std::optional<Record> comment;  // The last one above the header.
  bool has_short_header = false;  // As R's write.table, which puts nothing above the row names.

  [[nodiscard]] std::size_t columns() const { return header.width() + (has_short_header ? 1 : 0); }

  [[nodiscard]] std::size_t misfits() const {
    return std::ranges::count_if(rows, [&](const Record& row) { return !row.fits(columns()); });
  }

  // Titles count, or a wrong separator could win by passing over most of the table.
  [[nodiscard]] std::size_t oddities() const { return titles + misfits(); }
};

struct Top {
  std::vector<Record> records;   // None is empty, or a comment.
  std::vector<Record> comments;  // Of several in a row, the last.
};

Top read_top(Scanner scanner) {
  constexpr std::size_t enough = 100;
  Top top;
  bool follows_comment = false;
  while (!scanner.at_end() && top.records.size() < enough) {
    if (std::optional<Record> comment = scanner.read_comment()) {
      if (std::exchange(follows_comment, true)) top.comments.pop_back();
      top.comments.push_back(std::move(*comment));
      continue;
    }
    Record record;
    scanner.read(record);
    if (record.width() == 0) continue;
    top.records.push_back(std::move(record));
    follows_comment = false;
  }
  return top;
}

bool has_number(Records records) { return std::ranges::any_of(records, &Record::has_number); }

bool is_prose(const Record& record) { return has(first_line(record.onward), ' '); }

bool stands_apart(const Record& title, const Record& header) {
  return header.line > title.line + 1;
}

bool looks_like_title(const Record& title, const Record& header) {
  return is_prose(title) || stands_apart(title, header);
}

// Whether the first of the records is the header, which makes a title of what seemed to be.
bool supersedes(Records records, const Record& title) {
  const Record& header = records.front();
  const Records rows = records.subspan(1);
  if (rows.empty() || header.filled() < 2 || !header.has_only_words()) return false;
  const bool is_padded = title.size() > title.width();
  if (title.width() > 1) {
    return (is_padded || looks_like_title(title, header)) && rows[0].has_number() &&
           rows[0].fits(header.width());
  }
  // In a table of words, only its shape can tell a title from the name of a single column.
  return has_number(rows) || is_padded || stands_apart(title, header) || header.width() > 2;
}

bool could_name_columns(const Record& record) {
  return record.filled() > 1 || !record.cells[0].is_filled();
}

bool could_be_row_under(const Record& record, const Record& above) {
  return could_name_columns(above) && record.fits(above.width());
}

// Passes over titles, but never over a record that could be a row under an earlier one.
std::size_t find_header(Records records) {
  std::size_t header = 0;
  if (records[0].cells[0].is_number()) return header;
  for (std::size_t next = 1; next < records.size(); ++next) {
    const Record& record = records[next];
    const Record& previous = records[next - 1];
    if (could_be_row_under(record, records[header]) || could_be_row_under(record, previous)) break;
    if (supersedes(records.subspan(next), records[header])) header = next;
    // A title may go on with a line such as "Seed,42".
    const bool is_note =
        record.cells[0].is_word() && !could_name_columns(records[header]) && !previous.has_number();
    if (record.has_number() && !is_note) break;
  }
  return header;
}

bool count_from_one(Records rows) {
  std::size_t count = 0;
  return rows.size() > 1 && std::ranges::all_of(rows, [&](const Record& row) {
           return row.cells[0].text == std::to_string(++count);
         });
}

// A cell too many in each row may also be a forgotten name or a decimal comma, so the first cells
// must look as R writes them: distinct, and quoted or counted, or words that no comma has split.
bool start_with_row_names(const Layout& layout) {
  const std::size_t names = layout.header.size();
  const Records rows = layout.rows;
  const auto has_extra = [&](const Record& row) { return row.width() == names + 1; };
  if (layout.header.width() != names || std::ranges::none_of(rows, has_extra)) return false;
  const bool words_will_do = layout.separator != ',' && names > 1 && rows.size() > 1;
  std::set<std::string_view> seen;
  const auto is_named = [&](const Record& row) {
    const Cell& first = row.cells[0];
    return (first.is_quoted || (words_will_do && first.is_word())) &&
           seen.insert(first.text).second;
  };
  const auto is_long = [&](const Record& row) { return row.size() > names; };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(rows, is_long)) > rows.size() &&
         (count_from_one(rows) || std::ranges::all_of(rows, is_named));
}

// The names in a comment, as numpy.savetxt writes them.
Record uncommented(const Record& comment, char separator) {
  if (separator != ' ' && comment.size() > 1 && comment.cells[0].text == "#") return comment;
  const std::string_view names = first_line(comment.onward).substr(1);
  Record header;
  // Its users often put commas between the names, and leave the spaces between the numbers.
  Scanner(names, comment.line, separator == ' ' && has(names, ',') ? ',' : separator).read(header);
  header.onward = comment.onward;
  return header;
}

Layout lay_out(std::string_view text, std::size_t line, char separator) {
  const Top top = read_top({text, line, separator});
  Layout layout;
  layout.separator = separator;
  if (top.records.empty()) return layout;
  layout.titles = find_header(top.records);
  const Records table = Records(top.records).subspan(layout.titles);
  layout.header = table.front();
  layout.rows.assign(table.begin() + 1, table.end());
  for (const Record& comment : top.comments) {
    if (comment.line < layout.header.line) layout.comment = uncommented(comment, separator);
  }
  if (layout.comment && !layout.header.has_only_words() && !layout.comment->has_number() &&
      layout.header.fits(layout.comment->width())) {
    layout.rows.insert(layout.rows.begin(), layout.header);
    layout.header = *std::exchange(layout.comment, std::nullopt);
  }
  layout.has_short_header = start_with_row_names(layout);
  return layout;
}

// Spaces also stand between words, so it takes numbers or quotes to show that they separate.
bool is_split_by_spaces(const Layout& layout) {
  const auto shows_it = [](const Record& row) {
    return std::ranges::count_if(row.cells, &Cell::is_number) > 1 ||
           (row.size() > 1 && std::ranges::any_of(row.cells, &Cell::is_quoted));
  };
  return shows_it(layout.header) || std::ranges::any_of(layout.rows, shows_it);
}

bool holds_separator(const Cell& cell) {
  return !cell.is_quoted && cell.text.find_first_of(",;\t") != std::string_view::npos;
}

bool is_plausible(const Layout& layout) {
  if (layout.columns() < 2) return false;
  if (layout.header.size() == 1 && holds_separator(layout.header.cells[0])) return false;
  return layout.separator != ' ' || is_split_by_spaces(layout);
}

// A spreadsheet that writes decimal commas has no separator to show for it in a single column.
bool is_column_of_numbers(const Layout& whole_lines) {
  const auto is_value = [](const Record& row) { return row.fits(1) && !row.cells[0].is_word(); };
  return !whole_lines.rows.empty() && std::ranges::all_of(whole_lines.rows, is_value) &&
         !holds_separator(whole_lines.header.cells[0]);
}

// One column, but perhaps with rows that are too long, which the right separator will show.
Layout lay_out_one_column(std::string_view text) {
  Layout whole_lines = lay_out(text, 1, no_separator);
  if (is_column_of_numbers(whole_lines)) return whole_lines;
  for (const char separator : {'\t', ';'}) {
    Layout layout = lay_out(text, 1, separator);
    const auto is_split = [](const Record& row) { return row.size() > 1; };
    if (layout.header.size() != 1 || std::ranges::any_of(layout.rows, is_split)) return layout;
  }
  return lay_out(text, 1, ',');
}

// Excel's first line "sep=;".
std::optional<char> declared_separator(std::string_view text) {
  std::string_view separator;
  const auto quote = -x3::lit('"');
  const auto declaration = quote >> (x3::lit("sep=") | "SEP=") >>
                           into(separator, x3::char_('\t', '~') - x3::eol) >> quote;
  if (!take(text, declaration >> *(x3::lit(',') | ';' | '\t' | ' ') >> x3::eol))
    return std::nullopt;
  return separator.front();
}

Layout choose_layout(std::string_view text) {
  if (const std::optional<char> separator = declared_separator(text)) {
    take(text, *(x3::char_ - x3::eol) >> x3::eol);
    return lay_out(text, 2, *separator);
  }
  std::optional<Layout> best;
  for (const char separator : {'\t', ';', ',', ' '}) {  // The rarest within a cell wins a tie.
    Layout layout = lay_out(text, 1, separator);
    if (!is_plausible(layout)) continue;
    // Spaces that fit only some rows better would hide an empty cell between two tabs.
    if (best && separator == ' ' && best->misfits() < best->rows.size()) continue;
    if (!best || layout.oddities() < best->oddities()) best = std::move(layout);
  }
  if (!best) return lay_out_one_column(text);
  if (best->separator == ',' && best->has_short_header &&
      is_column_of_numbers(lay_out(text, 1, no_separator))) {
    refuse(best->rows[0].line,
           "the comma may be a decimal mark or follow a row name; write decimal points, or add a "
           "first line 'sep=;' for decimals or 'sep=,' for row names");
  }
  return *best;
}

// The header

void require_names_not_numbers(const Record& header) {
  const bool has_word = std::ranges::any_of(header.cells, &Cell::is_word);
  for (const Cell& cell : header.cells) {
    if (!cell.is_number() || (cell.is_quoted && has_word)) continue;
    refuse(header.line,
           fmt::format("there is no header, since '{:.60}' is a number; add a line of column "
                       "names{}",
                       cell.text, has_word ? ", or put a name that is a number in quotes" : ""));
  }
}

// A title or a comment with as many cells as the table has columns can pass for its header.
void require_one_header(const Layout& layout) {
  const Records rows = layout.rows;
  if (rows.empty()) return;
  const Record& header = layout.header;
  if (layout.comment && layout.columns() > 1 && layout.comment->width() == layout.columns() &&
      !has_number(rows)) {
    refuse(layout.comment->line,
           fmt::format("this may be the header, or a comment above the header in line {}; remove "
                       "the '#' or the comment",
                       header.line));
  }
  const auto is_numeric_below = [&](std::size_t column) {
    return rows[0].cells[column].is_filled() &&
           std::ranges::all_of(rows.subspan(1), [&](const Record& row) {
             return column < row.size() && row.cells[column].is_number();
           });
  };
  const bool may_be_title =
      layout.columns() == 1 ? looks_like_title(header, rows[0]) : is_prose(header);
  if (rows.size() < 3 || !may_be_title || !rows[0].has_only_words()) return;
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    if (!is_numeric_below(column)) continue;
    refuse(header.line,
           fmt::format("this may be the header, or a title above the header in line {}; start a "
                       "title with '#', and remove a row of units",
                       rows[0].line));
  }
}

void require_no_fault(const Record& record, const std::vector<std::string>& names) {
  if (record.fault.empty()) return;
  const std::size_t column = record.size() - 1;
  const bool is_named = column < names.size() && !names[column].empty();
  throw InputError(fmt::format(
      "line {}, column {}: {}", record.line,
      is_named ? fmt::format("'{}'", names[column]) : std::to_string(column + 1), record.fault));
}

// A name for each cell of a row, empty for those that are left out.
std::vector<std::string> read_names(const Layout& layout) {
  const Record& header = layout.header;
  if (header.cells.empty()) refuse(1, "there is no table: the file is empty, or all comments");
  require_no_fault(header, {});
  require_names_not_numbers(header);
  require_one_header(layout);
  std::vector<std::string> names(layout.has_short_header ? 1 : 0);
  std::set<std::string> seen;
  for (const Cell& cell : std::span(header.cells).first(header.width())) {
    std::string name;
    cell.append_to(name);
    names.emplace_back(trimmed(name));
    if (names.back().empty() || seen.insert(names.back()).second) continue;
    throw InputError(fmt::format("line {}, column {}: the name '{}' appears twice", header.line,
                                 names.size(), names.back()));
  }
  return names;
}

// The rows

std::string_view likely_slip(const Record& row, const Layout& layout) {
  if (row.onward.starts_with('#')) return "; comments belong above the header";
  if (row.size() < layout.columns()) return "";
  if (layout.header.width() == 1) return "; start a title with '#', and quote a cell with commas";
  return layout.separator == ',' ? "; name every column, and quote a cell with commas" : "";
}

void require_fit(const Record& row, const Layout& layout, const std::vector<std::string>& names) {
  require_no_fault(row, names);
  if (!row.fits(names.size())) {
    const bool is_short = row.size() < names.size();
    const std::size_t cells = is_short ? row.size() : row.width();
    throw InputError(fmt::format(
        "line {}, column {}: the row has {} cell{}, but the header in line {} calls for {}{}",
        row.line, is_short ? fmt::format("'{}'", names[cells]) : std::to_string(cells), cells,
        cells == 1 ? "" : "s", layout.header.line, names.size(), likely_slip(row, layout)));
  }
  for (std::size_t column = 1; column < names.size(); ++column) {  // The first may name the rows.
    if (!names[column].empty() || !row.cells[column].is_filled()) continue;
    throw InputError(fmt::format("line {}, column {}: '{:.60}' has no name above it in line {}",
                                 row.line, column + 1, row.cells[column].text, layout.header.line));
  }
}

// In a single column, pandas writes "" to tell a missing value from an empty line.
bool is_empty_row(const Record& row, std::size_t columns) {
  return row.width() == 0 && row.fault.empty() && (columns > 1 || !row.cells[0].is_quoted);
}

Scanner below_header(const Layout& layout) {
  Scanner scanner(layout.header.onward, layout.header.line, layout.separator);
  Record header;
  if (!scanner.read_comment()) scanner.read(header);
  return scanner;
}

}  // namespace
}  // namespace csv_reading

Csv::Csv(std::string_view text) {
  using namespace csv_reading;
  if (text.size() >= std::numeric_limits<std::uint32_t>::max()) {
    throw InputError("a table must be smaller than 4 GiB");
  }
  require_utf8(text);
  take(text, *x3::lit("\uFEFF"));
  const Layout layout = choose_layout(text);
  const std::vector<std::string> names = read_names(layout);
  separator_ = layout.separator;
  names_ = names;
  std::erase(names_, "");

  // Growing would need twice the memory. Each cell takes a byte of the text, if only a separator.
  const std::size_t most_rows = line_breaks(text);
  cells_.reserve(text.size());
  starts_.reserve(std::min(most_rows * names_.size(), text.size()) + 1);
  lines_.reserve(most_rows);

  Record row;
  for (Scanner scanner = below_header(layout); !scanner.at_end();) {
    scanner.read(row);
    if (is_empty_row(row, names.size())) continue;
    require_fit(row, layout, names);
    lines_.push_back(static_cast<std::uint32_t>(row.line));
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (names[column].empty()) continue;
      row.cells[column].append_to(cells_);
      starts_.push_back(static_cast<std::uint32_t>(cells_.size()));
    }
  }
  find_decimal_marks();
}

void Csv::find_decimal_marks() {
  using namespace csv_reading;
  column_marks_.resize(names_.size());
  for (std::size_t row = 0; row < rows(); ++row) {
    for (std::size_t column = 0; column < names_.size(); ++column) {
      const std::string_view cell = text(row, column);
      const auto shows = [&](char mark, char other) {
        return has(cell, mark) && read_number(cell, mark) && !read_number(cell, other);
      };
      Marks& marks = column_marks_[column];
      if (!marks.point && shows('.', ',')) marks.point = file_marks_.point = true;
      if (!marks.comma && shows(',', '.')) marks.comma = file_marks_.comma = true;
    }
  }
}

std::string Csv::place(std::size_t row, std::size_t column) const {
  return fmt::format("line {}, column '{}'", lines_[row], names_[column]);
}

std::string_view Csv::text(std::size_t row, std::size_t column) const {
  const std::size_t cell = (row * names_.size()) + column;
  return std::string_view(cells_).substr(starts_[cell], starts_[cell + 1] - starts_[cell]);
}

bool Csv::is_missing(std::size_t row, std::size_t column) const {
  return csv_reading::means_missing(text(row, column));
}

std::optional<std::string> Csv::number(std::size_t row, std::size_t column) const {
  using namespace csv_reading;
  const std::string_view cell = text(row, column);
  std::optional<std::string> with_point = read_number(cell, '.');
  if (with_point && !has(cell, ',') && !has(cell, '.')) return with_point;
  std::optional<std::string> with_comma = read_number(cell, ',');
  if (with_point && with_comma) return has_decimal_point(row, column) ? with_point : with_comma;
  // Between commas and beside decimal points, "1,5" is a list.
  if (with_point || (separator_ == ',' && file_marks_.point)) return with_point;
  return with_comma;
}

// For a cell such as 1,234 or 1.234. Its own column decides, or else the rest of the file.
bool Csv::has_decimal_point(std::size_t row, std::size_t column) const {
  using namespace csv_reading;
  const std::string_view cell = text(row, column);
  Marks marks = column_marks_[column];
  if (!marks.point && !marks.comma) {
    marks = file_marks_;
    // Spreadsheets with decimal commas prefer semicolons or tabs, so other files imply a point.
    if (separator_ != ';' && separator_ != '\t' && has(cell, '.')) marks.point = true;
  }
  if (marks.point != marks.comma) return marks.point;
  const auto [mark, other] = has(cell, '.') ? std::pair('.', ',') : std::pair(',', '.');
  throw InputError(
      fmt::format("{}: '{}' may have a decimal mark or a thousands mark; write {}0 or {}",
                  place(row, column), cell, *read_number(cell, mark), *read_number(cell, other)));
}

}  // namespace lockstep::detail
