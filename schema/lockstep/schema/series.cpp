#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <lockstep/schema/format.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>

namespace lockstep::schema {
namespace {

constexpr std::size_t most_columns = 1900;  // SQLite allows 2,000.

// SQLite ignores the case of ASCII letters only.
bool same_name(std::string_view a, std::string_view b) {
  return boost::iequals(a, b, std::locale::classic());
}

void check_spelling(std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos) {
    throw Refusal("the name of a table or column cannot be empty or hold a NUL character");
  }
}

std::string name_in_use(SQLite::Database& db, const std::string& name) {
  SQLite::Statement find(db, sql::read::object_name);
  find.bind(1, name);
  return find.executeStep() ? find.getColumn(0).getString() : "";
}

// Returns whether the column had to be added.
bool prepare_column(SQLite::Database& db, const std::string& series,
                    const std::vector<StoredColumn>& stored, const ColumnLayout& column) {
  const auto old = std::ranges::find_if(
      stored, [&](const StoredColumn& other) { return same_name(other.name, column.name); });
  if (old == stored.end()) {
    db.exec(fmt::format(fmt::runtime(sql::layout::series_column), fmt::arg("rows", rows_of(series)),
                        fmt::arg("column", identifier(column.name)),
                        fmt::arg("type", type_name(column.type))));
    return true;
  }
  if (old->name != column.name || (!old->type.empty() && old->type != type_name(column.type))) {
    throw Refusal(
        fmt::format("{} has a column '{}' of type {}, which cannot take '{}' of type {}; "
                    "give the watcher another name, or use another database",
                    series, old->name, old->type, column.name, type_name(column.type)));
  }
  return false;
}

}  // namespace

SqlType sql_type_named(std::string_view name) {
  for (const SqlType type : {SqlType::integer, SqlType::real}) {
    if (name == type_name(type)) return type;
  }
  return SqlType::text;
}

std::vector<StoredColumn> stored_columns(SQLite::Database& db, const std::string& table) {
  SQLite::Statement list(db, sql::read::columns);
  list.bind(1, table);
  std::vector<StoredColumn> columns;
  while (list.executeStep()) {
    columns.push_back({list.getColumn(0).getString(), list.getColumn(1).getString()});
  }
  return columns;
}

std::vector<RunTable> tables_of_runs(SQLite::Database& db, std::string_view file) {
  constexpr std::string_view of_series = "_ticks_";
  std::vector<RunTable> tables;
  for (SQLite::Statement list(
           db, fmt::format(fmt::runtime(sql::read::tables_of_runs), fmt::arg("file", file)));
       list.executeStep();) {
    const std::string name = list.getColumn(0).getString();
    tables.push_back({name, list.getColumn(1).getString(),
                      name.starts_with(of_series) ? name.substr(of_series.size()) : ""});
  }
  return tables;
}

void check(const TableLayout& layout) {
  if (layout.destination != Destination::series) return;
  check_spelling(layout.name);
  constexpr std::array ours{"runs",          "params",     "agents",        "files",
                            "final_metrics", "sweep_runs", "sweep_summary", "memberships",
                            "metrics",       "messages",   "fingerprints",  "procedures",
                            "tasks",         "task_states"};
  if (layout.name.starts_with('_') || same_name(layout.name.substr(0, 7), "sqlite_") ||
      std::ranges::any_of(ours, [&](const char* name) { return same_name(name, layout.name); })) {
    throw Refusal(fmt::format("the table name '{}' is reserved", layout.name));
  }
  if (layout.columns.empty() || layout.columns.size() > most_columns) {
    throw Refusal(fmt::format("{} must have from 1 to {} columns", layout.name, most_columns));
  }
  std::vector<std::string_view> taken{"run", "tick", "_row"};
  for (const ColumnLayout& column : layout.columns) {
    check_spelling(column.name);
    for (const std::string_view other : taken) {
      if (!same_name(other, column.name)) continue;
      throw Refusal(fmt::format("{} cannot have a column '{}', because it has a column '{}'{}",
                                layout.name, column.name, other,
                                other == "run" || other == "tick" ? " by itself" : ""));
    }
    taken.emplace_back(column.name);
  }
}

void prepare_series(SQLite::Database& db, const TableLayout& layout) {
  const std::string& name = layout.name;
  const std::string holder = name_in_use(db, name);
  if (!holder.empty() && (holder != name || name_in_use(db, "_ticks_" + name).empty())) {
    throw Refusal(
        fmt::format("cannot record {}, because the database has another table '{}'", name, holder));
  }
  const auto run_script = [&](const char* script, const std::string& columns) {
    db.exec(fmt::format(fmt::runtime(script), fmt::arg("view", identifier(name)),
                        fmt::arg("rows", rows_of(name)), fmt::arg("ticks", ticks_of(name)),
                        fmt::arg("columns", columns)));
  };

  bool changed = holder.empty();
  if (changed) run_script(sql::layout::series, "");
  const std::vector<StoredColumn> stored = stored_columns(db, "_rows_" + name);
  for (const ColumnLayout& column : layout.columns) {
    changed = prepare_column(db, name, stored, column) || changed;
  }
  if (!changed) return;

  std::string columns;
  for (const StoredColumn& column : stored_columns(db, "_rows_" + name)) {
    if (column.name != "_row") columns += fmt::format(", r.{0} AS {0}", identifier(column.name));
  }
  run_script(sql::layout::series_view, columns);
}

}  // namespace lockstep::schema
