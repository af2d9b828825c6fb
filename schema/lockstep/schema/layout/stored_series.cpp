#include <fmt/format.h>

#include <lockstep/schema/layout/stored_series.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/values/records.hpp>
#include <lockstep/schema/values/text.hpp>
#include <map>
#include <set>

namespace lockstep::detail::schema {
namespace {

constexpr std::size_t most_fields = 1900;  // SQLite allows 2,000 columns.

void check_spelling(std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos) {
    throw Refusal("the name of a table or column cannot be empty or hold a NUL character");
  }
}

}  // namespace

StoredSeries StoredSeries::for_layout(const TableLayout& layout) {
  StoredSeries series{.name = readable(layout.name)};
  for (const ColumnLayout& column : layout.columns)
    series.columns.push_back({readable(column.name), type_name(column.type)});
  return series.arranged(layout.destination == Destination::samples);
}

std::size_t StoredSeries::place_of(const Column& column) const {
  const std::string wanted = folded(column.name);
  const auto holds = [&](const Column& own) {
    return own.name.size() == wanted.size() && (own.type.empty() || own.type == column.type) &&
           folded(own.name) == wanted;
  };
  return std::ranges::find_if(columns, holds) - columns.begin();
}

std::vector<std::vector<std::size_t>> StoredSeries::fields() const {
  std::vector<std::vector<std::size_t>> places;
  std::map<std::string, std::size_t> numbers;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const auto [entry, is_new] = numbers.try_emplace(folded(columns[place].name), places.size());
    if (is_new) places.emplace_back();
    places[entry->second].push_back(place);
  }
  return places;
}

StoredSeries StoredSeries::arranged(bool wants_by_agent) const {
  StoredSeries result = *this;
  result.by_agent = wants_by_agent;
  if (by_agent && !wants_by_agent)
    result.columns.insert(result.columns.begin(), {"agent", "INTEGER"});
  if (by_agent || !wants_by_agent) return result;
  if (columns.empty() || columns[0].name != "agent" || columns[0].type != "INTEGER") {
    throw Refusal(fmt::format(
        "cannot record {}, because the database has samples of that name, and this table does not "
        "start with an agent; give it another name",
        name));
  }
  result.columns.erase(result.columns.begin());
  return result;
}

std::string StoredSeries::view_definition() const {
  std::string shown;
  std::string by_type;  // For programs that need one type in a column.
  for (const std::vector<std::size_t>& places : fields()) {
    const std::string& field = columns[places[0]].name;
    const std::string stored = fmt::format("r.c{}", fmt::join(places, ", r.c"));
    shown += fmt::format(", {} AS {}", places.size() > 1 ? "coalesce(" + stored + ')' : stored,
                         identifier(field));
    for (const std::size_t place : places.size() > 1 ? places : std::vector<std::size_t>()) {
      by_type += fmt::format(", r.c{} AS {}", place,
                             identifier(field + ':' + folded(columns[place].type)));
    }
  }
  return fmt::format(fmt::runtime(by_agent ? sql::series_by_agent : sql::series),
                     fmt::arg("view", identifier(name)), fmt::arg("columns", shown + by_type),
                     fmt::arg("rows", rows()), fmt::arg("series", id));
}

void check(const TableLayout& layout) {
  if (layout.destination != Destination::series && layout.destination != Destination::samples)
    return;
  check_spelling(layout.name);
  constexpr std::array ours{"agents",      "files",    "final_metrics", "fingerprints",
                            "memberships", "messages", "metrics",       "params",
                            "procedures",  "runs",     "sweep_runs",    "sweep_summary",
                            "task_states", "tasks"};
  const std::string name = folded(layout.name);
  if (name.starts_with('_') || name.starts_with("sqlite_") || std::ranges::count(ours, name) > 0)
    throw Refusal(fmt::format("the table name '{}' is reserved", layout.name));
  if (layout.columns.empty() || layout.columns.size() > most_fields)
    throw Refusal(fmt::format("{} must have from 1 to {} columns", layout.name, most_fields));
  std::map<std::string, std::string> taken{{"run", "run"}, {"tick", "tick"}};
  for (const ColumnLayout& column : layout.columns) {
    check_spelling(column.name);
    const auto [entry, is_new] = taken.try_emplace(folded(column.name), column.name);
    if (is_new) continue;
    const std::string& other = entry->second;
    throw Refusal(fmt::format("{} cannot have a column '{}', because it has a column '{}'{}",
                              layout.name, column.name, other,
                              other == "run" || other == "tick" ? " by itself" : ""));
  }
}

}  // namespace lockstep::detail::schema
