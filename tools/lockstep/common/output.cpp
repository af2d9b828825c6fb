#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <lockstep/common/output.hpp>
#include <lockstep/values/fields/json_text.hpp>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep::detail {
namespace {

using Cells = std::vector<std::string>;

// Writes a cell or a Value: numbers exactly, and the rest as the format needs.
void append_cell(const auto& cell, std::string& out, std::string_view null,
                 std::string_view infinity, auto append_text) {
  if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
    append_json_number(*integer, out);
  } else if (const auto* real = std::get_if<double>(&cell)) {
    if (std::isinf(*real)) {
      out.append(*real < 0 ? "-" : "").append(infinity);
    } else if (std::isnan(*real)) {
      out += null;
    } else {
      append_json_number(*real, out);
    }
  } else if (const auto* text = std::get_if<3>(&cell)) {
    append_text(*text, out);
  } else {
    out += null;
  }
}

void append_printable(std::string_view text, std::string& out) {
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= ' ' && c != '\x7f') {
      out += c;
    } else {
      out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : fmt::format("\\x{:02x}", c);
    }
  }
}

void append_csv_text(std::string_view text, std::string& out, bool raw) {
  // Text that already has apostrophes before such a start gets one too, so the rule can be undone.
  const std::size_t start = text.find_first_not_of('\'');
  const bool formula = !raw && start != std::string_view::npos &&
                       std::string_view("=+-@\t\r").find(text[start]) != std::string_view::npos;
  const bool quoted = text.empty() || std::ranges::any_of(text, [](char c) {
                        return c == ',' || c == '"' || c == '\r' || c == '\n';
                      });
  if (quoted) out += '"';
  if (formula) out += '\'';
  for (std::size_t quote = 0; quoted && (quote = text.find('"')) != std::string_view::npos;
       text.remove_prefix(quote + 1)) {
    out.append(text.substr(0, quote + 1)) += '"';
  }
  out += text;
  if (quoted) out += '"';
}

// Writes in blocks, and stops the query once nothing more can be written.
void emit(std::string& out, std::ostream& stream, std::size_t at_least = 65536) {
  if (out.size() < at_least) return;
  if (!(stream << out)) throw std::runtime_error("cannot write the output");
  out.clear();
}

void print_csv(schema::RowSource& rows, bool raw, std::ostream& stream) {
  const auto append_text = [raw](std::string_view text, std::string& out) {
    append_csv_text(text, out, raw);
  };
  std::string out;
  const Cells columns = rows.columns();
  const auto append_line = [&](auto cell_at) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      // Readers skip a blank line, so a lone NULL is quoted.
      append_cell(cell_at(i), out, columns.size() == 1 ? "\"\"" : "", "Inf", append_text);
      out += i + 1 < columns.size() ? ',' : '\n';
    }
  };
  append_line([&](std::size_t i) { return schema::Rows::Cell(columns[i]); });
  while (rows.next()) {
    append_line([&](std::size_t i) { return rows.cell(i); });
    emit(out, stream);
  }
  emit(out, stream, 0);
}

void print_json_rows(schema::RowSource& rows, bool as_lines, std::ostream& stream) {
  // Readers keep only one of two equal keys, so a repeated column is numbered.
  Cells keys;
  std::set<std::string> taken;
  for (const std::string& column : rows.columns()) {
    std::string name = column;
    for (int n = 2; !taken.insert(name).second; ++n) name = fmt::format("{}:{}", column, n);
    std::string& key = keys.emplace_back(keys.empty() ? "{" : ",");
    append_json_string(name, key);
    key += ':';
  }
  std::string out = as_lines ? "" : "[";
  for (const char* separator = ""; rows.next(); separator = as_lines ? "" : ",\n") {
    out += separator;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      out += keys[i];
      append_cell(rows.cell(i), out, "null", "1e999", append_json_string);
    }
    out += as_lines ? "}\n" : "}";
    emit(out, stream);
  }
  emit(out += as_lines ? "" : "]\n", stream, 0);
}

std::size_t width_of(const std::string& text) {
  // fmt knows how wide characters are, and pads by that.
  const std::size_t room = 2 * text.size();
  return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

struct Alignment {
  std::vector<std::size_t> widths{};
  std::vector<bool> right{};

  void fit(const Cells& line) {
    widths.resize(std::max(widths.size(), line.size()));
    right.resize(widths.size());
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], width_of(line[i]));
  }

  void append(const Cells& line, std::string& out) const {
    const std::size_t start = out.size();
    for (std::size_t i = 0; i < line.size(); ++i) {
      fmt::format_to(std::back_inserter(out), fmt::runtime(right[i] ? "{:>{}}  " : "{:<{}}  "),
                     line[i], widths[i]);
    }
    while (out.size() > start && out.back() == ' ') out.pop_back();
    out += '\n';
  }
};

// The first rows decide the widths, so that a result of any length takes the same memory.
void print_table(schema::RowSource& rows, std::ostream& stream) {
  Cells header;
  for (const std::string& column : rows.columns()) append_printable(column, header.emplace_back());
  Alignment alignment;
  alignment.fit(header);
  const auto read_line = [&](bool decides) {
    Cells line(header.size());
    for (std::size_t i = 0; i < line.size(); ++i) {
      const schema::Rows::Cell cell = rows.cell(i);
      append_cell(cell, line[i], "", "Inf", append_printable);
      if (decides && cell.index() != 0)
        alignment.right[i] = !std::holds_alternative<std::string_view>(cell);
    }
    if (decides) alignment.fit(line);
    return line;
  };

  std::vector<Cells> first;
  bool more = rows.next();
  for (; more && first.size() < 1000; more = rows.next()) first.push_back(read_line(true));
  if (header.empty()) return;
  Cells rule;
  for (const std::size_t width : alignment.widths) rule.emplace_back(width, '-');
  std::string out;
  alignment.append(header, out);
  alignment.append(rule, out);
  for (const Cells& line : first) alignment.append(line, out);
  for (; more; more = rows.next()) {
    alignment.append(read_line(false), out);
    emit(out, stream);
  }
  emit(out, stream, 0);
}

}  // namespace

void print_rows(schema::RowSource& rows, Format format, bool raw, std::ostream& stream) {
  if (format == Format::table) print_table(rows, stream);
  if (format == Format::csv) print_csv(rows, raw, stream);
  if (format >= Format::json) print_json_rows(rows, format == Format::jsonl, stream);
}

std::string aligned(const Lines& lines, std::string_view indent) {
  Alignment alignment;
  for (const Cells& line : lines) alignment.fit(line);
  std::string out;
  for (const Cells& line : lines) alignment.append(line, out += indent);
  return out;
}

void print_json(const Report& value) { std::cout << to_text(value) << '\n'; }

std::string to_text(const Report& value) { return json_line(value); }

std::string printable(std::string_view text) {
  std::string out;
  append_printable(text, out);
  return out;
}

std::string to_text(const schema::Value& value) {
  std::string text;
  append_cell(value, text, "", "Inf", append_printable);
  return text;
}

Report to_report(const schema::Value& value) {
  if (const auto* real = std::get_if<double>(&value))
    return std::isinf(*real) ? Report(to_text(value)) : Report(*real);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? Report(*text) : Report();
}

void append_json_value(const schema::Value& value, std::string& out) {
  append_cell(value, out, "null", "1e999", append_json_string);
}

}  // namespace lockstep::detail
