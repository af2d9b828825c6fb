// Makes a file's tables, and a series for each name that watchers record.
#include <fmt/format.h>

#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/layout/stored_series.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {
namespace {

constexpr std::size_t most_columns = 1990;

// The sizes that statistics.sql explains.
std::string describe_series() {
  return "INSERT INTO main.sqlite_stat1 "
         "SELECT '_series_' || series, NULL, iif(by_agent, '524288', '134217728') FROM "
         "main._series";
}

std::vector<StoredSeries> builtin_series() {
  return {{.name = "metrics", .columns = {{"name", "TEXT"}, {"value", ""}}},
          {.name = "messages",
           .columns = {{"id", "INTEGER"},
                       {"sent", "INTEGER"},
                       {"delivered", "INTEGER"},
                       {"sender", "INTEGER"},
                       {"receiver", "INTEGER"},
                       {"kind", "TEXT"},
                       {"subject", "TEXT"},
                       {"reply_to", "INTEGER"},
                       {"fate", "TEXT"},
                       {"payload", "TEXT"}}},
          {.name = "task_states", .columns = {{"agent", "INTEGER"}, {"state", "TEXT"}}}};
}

// Each stored column, and one more for each field that has several.
std::size_t width_of_view(const StoredSeries& series) {
  return series.columns.size() + std::ranges::count_if(series.fields(), [](const auto& places) {
           return places.size() > 1;
         });
}

}  // namespace

Layout::Layout(SQLite::Database& db, ReadFiles files) : db_(db), files_(std::move(files)) {}

void Layout::create() {
  db_.exec(sql::runs);
  create_storage();
  create_views();
  create_study_views();
}

void Layout::create_storage() {
  db_.exec(sql::storage);
  create_study_tables();
  db_.exec("ANALYZE sqlite_schema");  // Makes the table for statistics.
  for (const StoredSeries& series : builtin_series()) prepare(series);
  restore_statistics();
}

void Layout::create_views() {
  const auto added_to = [&](const char* table, const char* last_of_ours) {
    std::string listed;
    for (Rows column =
             query("WITH c AS (SELECT * FROM pragma_table_info(?1, 'main')) SELECT name FROM c "
                   "WHERE cid > (SELECT cid FROM c WHERE name = ?2)",
                   {table, last_of_ours});
         column.next();) {
      listed += ", " + identifier(column.text(0));
    }
    return listed;
  };
  for (const char* view : {"params", "agents", "tasks", "procedures"})
    db_.exec(fmt::format("DROP VIEW IF EXISTS main.{}", view));
  db_.exec(fmt::format(fmt::runtime(sql::views), fmt::arg("_params", added_to("_params", "value")),
                       fmt::arg("_lives", added_to("_lives", "left_at")),
                       fmt::arg("_tasks", added_to("_tasks", "finished")),
                       fmt::arg("_procedures", added_to("_procedures", "waiting_for"))));
}

std::string Layout::add_users_columns(const std::string& table, const std::string& other,
                                      std::string_view file) {
  std::vector<std::pair<std::string, std::string>> added;
  for (Rows column =
           query("SELECT name, type FROM pragma_table_info(?1, ?2) WHERE name COLLATE NOCASE "
                 "NOT IN (SELECT name FROM pragma_table_info(?3, 'main'))",
                 {other, std::string(file), table});
       column.next();) {
    added.emplace_back(identifier(column.text(0)), column.text(1));
  }
  std::string listed;
  for (const auto& [name, type] : added) {
    db_.exec(fmt::format("ALTER TABLE main.{} ADD COLUMN {} {}", identifier(table), name, type));
    listed += ", " + name;
  }
  return listed;
}

void Layout::restore_statistics() {
  // ANALYZE replaces all our statistics at once, so one row shows whether they are still there.
  if (statements_.integer(
          "SELECT count(*) FROM main.sqlite_stat1 WHERE tbl = '_ids' AND stat LIKE '% made-up'") >
      0)
    return;
  if (db_.tableExists("sqlite_stat4")) db_.exec("DELETE FROM sqlite_stat4");
  db_.exec(sql::statistics);
  db_.exec(describe_series());
}

void Layout::require_free(const std::string& series) {
  if (statements_.integer("SELECT count(*) FROM _series WHERE name = ?", {series}) > 0) return;
  statements_.for_each(
      "SELECT name FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE AND type != 'trigger'",
      {series}, [&](SQLite::Statement& holder) {
        const std::string name = holder.getColumn(0);
        holder.reset();
        throw Refusal(fmt::format("cannot record {}, because the database has another table '{}'",
                                  series, name));
      });
}

std::optional<StoredSeries> Layout::find_series(const std::string& name,
                                                std::string_view file) const {
  const std::int64_t id = statements_.integer(
      fmt::format("SELECT series FROM {}._series WHERE name = ?", file), {name});
  return id == 0 ? std::nullopt : std::optional(series_by_id(id, file));
}

StoredSeries Layout::series_by_id(std::int64_t id, std::string_view file) const {
  StoredSeries series{.id = id, .name = {}};
  statements_.for_each(fmt::format("SELECT name, by_agent FROM {}._series WHERE series = ?", file),
                       {id}, [&](SQLite::Statement& row) {
                         series.name = row.getColumn(0).getString();
                         series.by_agent = row.getColumn(1).getInt() != 0;
                       });
  statements_.for_each(
      fmt::format("SELECT name, type FROM {}._columns WHERE series = ? ORDER BY place", file), {id},
      [&](SQLite::Statement& row) {
        series.columns.push_back({row.getColumn(0).getString(), row.getColumn(1).getString()});
      });
  return series;
}

StoredSeries Layout::prepare(const StoredSeries& wanted) {
  std::optional<StoredSeries> series = find_series(wanted.name);
  const bool is_new = !series;
  if (is_new) {
    require_free(wanted.name);
    statements_.run("INSERT INTO _series (name, by_agent) VALUES (?, ?)",
                    {wanted.name, std::int64_t{wanted.by_agent}});
    series = {.id = db_.getLastInsertRowid(), .name = wanted.name, .by_agent = wanted.by_agent};
  }
  std::vector<std::string> added;
  for (const StoredSeries::Column& column : wanted.arranged(series->by_agent).columns) {
    const std::size_t place = series->place_of(column);
    if (place < series->columns.size()) continue;
    series->columns.push_back(column);
    statements_.run("INSERT INTO _columns VALUES (?, ?, ?, ?)",
                    {series->id, static_cast<std::int64_t>(place), column.name, column.type});
    added.push_back(fmt::format("c{} {}", place, column.type));
  }
  if (!is_new && added.empty()) return *series;
  if (width_of_view(*series) > most_columns) {
    throw Refusal(
        fmt::format("{} would have over {} columns with those of earlier runs; "
                    "give the watcher another name",
                    series->name, most_columns));
  }

  if (is_new) {
    if (!series->by_agent) added.insert(added.begin(), "run INTEGER, tick INTEGER");
    added.insert(added.begin(), "_row INTEGER PRIMARY KEY");
    db_.exec(fmt::format("CREATE TABLE main.{} ({})", series->rows(), fmt::join(added, ", ")));
    statements_.run(describe_series() + " WHERE series = ?", {series->id});
  } else {
    for (const std::string& column : added)
      db_.exec(fmt::format("ALTER TABLE main.{} ADD COLUMN {}", series->rows(), column));
    db_.exec("DROP VIEW IF EXISTS main." + identifier(series->name));
  }
  db_.exec(series->view_definition());
  return *series;
}

}  // namespace lockstep::detail::schema
