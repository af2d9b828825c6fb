#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <lockstep/analysis/statistics/outside_numbers.hpp>
#include <lockstep/values/input/csv.hpp>
#include <set>

namespace lockstep::detail {
namespace {

std::optional<double> cell_as_number(const Csv& table, std::size_t row, std::size_t column) {
  const std::optional<std::string> text = table.number(row, column);
  if (text) return std::strtod(text->c_str(), nullptr);
  if (boost::iequals(table.text(row, column), "true")) return 1;
  return boost::iequals(table.text(row, column), "false") ? std::optional(0.0) : std::nullopt;
}

std::string not_a_number(const Csv& table, std::size_t row, std::size_t column) {
  return fmt::format("{}: '{:.40}' is not a number", table.place(row, column),
                     table.text(row, column));
}

std::optional<std::size_t> column_named(const Csv& table,
                                        std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const auto found = std::ranges::find_if(
        table.names(), [&](const std::string& own) { return boost::iequals(own, name); });
    if (found != table.names().end()) return found - table.names().begin();
  }
  return std::nullopt;
}

void refuse_totals(const Csv& table) {
  constexpr std::array words{"total", "totals",  "grand total", "sum",
                             "mean",  "average", "median",      "sd"};
  // Spreadsheets put them at the foot.
  for (std::size_t row = table.rows() - std::min(table.rows(), words.size()); row < table.rows();
       ++row) {
    const auto is_first_cell = [&](const char* word) {
      return boost::iequals(table.text(row, 0), word);
    };
    if (std::ranges::none_of(words, is_first_cell) || boost::iequals(table.names()[0], "name"))
      continue;
    throw InputError(fmt::format("{}: '{}' looks like a summary of the other rows; take it out",
                                 table.place(row, 0), table.text(row, 0)));
  }
}

// Values of one run at several ticks are not independent.
std::vector<std::size_t> rows_to_read(const Csv& table, std::optional<std::size_t> name,
                                      std::optional<Tick> tick) {
  const auto clock = column_named(table, {"tick", "step", "[step]"});
  const auto run = column_named(table, {"run", "RunId", "[run number]", "seed"});
  std::vector<std::size_t> rows;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (tick && clock && cell_as_number(table, row, *clock) != static_cast<double>(*tick)) continue;
    rows.push_back(row);
    const bool is_again =
        run ? !seen.emplace(table.text(row, *run), name ? table.text(row, *name) : "").second
            : clock && table.text(row, *clock) != table.text(rows[0], *clock);
    if (!is_again) continue;
    throw InputError(
        fmt::format("{}: each run must be there once. Keep its last row, or choose one with --tick",
                    table.place(row, run ? *run : *clock)));
  }
  return rows;
}

}  // namespace

OutsideNumbers::OutsideNumbers(std::string_view text, std::optional<Tick> tick) {
  const Csv table(text);
  refuse_totals(table);
  const std::optional<std::size_t> value = column_named(table, {"value"});
  const std::optional<std::size_t> name = value ? column_named(table, {"name"}) : std::nullopt;
  const std::vector<std::size_t> rows = rows_to_read(table, name, tick);
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    const auto is_key = [&](const char* key) { return boost::iequals(table.names()[column], key); };
    constexpr std::array keys{"run", "RunId", "[run number]", "seed", "tick", "step", "[step]"};
    if (name ? column != value : std::ranges::any_of(keys, is_key)) continue;
    std::map<std::string, std::int64_t> counts;
    for (const std::size_t row : rows) {
      const std::string metric(name ? table.text(row, *name) : table.names()[column]);
      runs = std::max(runs, ++counts[metric]);
      if (table.is_missing(row, column)) continue;
      if (const std::optional<double> number = cell_as_number(table, row, column)) {
        metrics[metric][counts[metric] - 1] = *number;
      } else if (!text_columns.contains(metric)) {
        text_columns[metric] = not_a_number(table, row, column);
      }
    }
  }
  // A column of text is not a metric, and is ignored. Text among numbers is a mistake.
  for (const auto& [metric, fault] : text_columns) {
    if (metrics.contains(metric)) throw InputError(fault);
  }
  if (metrics.empty())
    throw InputError(tick ? "it has no numbers at that tick" : "it has no column of numbers");
}

}  // namespace lockstep::detail
