// Takes a file of format 1 to this one. There, a series was a table `_rows_<name>`, and a table
// `_ticks_<name>` that gave each range of those rows its run and tick.
#include <fmt/format.h>
#include <sqlite3.h>

#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/layout/stored_series.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/values/batch_buffer.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {
namespace {

std::string old_rows(const std::string& series) { return identifier("_rows_" + series); }
std::string old_ticks(const std::string& series) { return identifier("_ticks_" + series); }

void make_readable(sqlite3_context* result, int /*count*/, sqlite3_value** arguments) {
  if (sqlite3_value_type(arguments[0]) != SQLITE_TEXT)
    return sqlite3_result_value(result, arguments[0]);
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_value_text(arguments[0]));
  const std::string text = readable({bytes, bytes + sqlite3_value_bytes(arguments[0])});
  sqlite3_result_text64(result, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

// A series as its watcher would declare it today, and the expressions that give those columns.
struct OldSeries {
  OldSeries(SQLite::Database& db, const std::string& name) : layout{name, {}} {
    for (Rows column(db.getHandle(), "SELECT name, type FROM pragma_table_info(?) WHERE pk = 0",
                     {"_rows_" + name});
         column.next();) {
      const std::string field(column.text(0));
      const std::string value = "r." + identifier(field);
      for (const SqlType type : {SqlType::integer, SqlType::real, SqlType::text}) {
        const bool is_number = column.text(1).empty() && type != SqlType::text;
        if (column.text(1) != type_name(type) && !is_number) continue;
        layout.columns.push_back({field, type});
        values += ", " + (is_number ? fmt::format("iif(typeof({0}) = '{1}', {0}, NULL)", value,
                                                  folded(type_name(type)))
                                    : value);
      }
    }
    // A watcher's own table could have such a name too.
    if (name.starts_with("samples_") && !layout.columns.empty() &&
        layout.columns[0] == ColumnLayout{"agent", SqlType::integer} &&
        !Rows(db.getHandle(), "SELECT 1 FROM " + old_rows(name) + " WHERE agent IS NULL").next())
      layout.destination = Destination::samples;
  }

  TableLayout layout;
  std::string values;
};

}  // namespace

void Layout::upgrade_from_version_1(const std::function<void(double)>& progress) {
  std::vector<std::string> all;
  for (Rows table = query("SELECT substr(name, 8) FROM sqlite_schema "
                          "WHERE type = 'table' AND name GLOB '_ticks_*'");
       table.next();) {
    all.emplace_back(table.text(0));
  }
  double total = 1;
  for (const std::string& name : all) {
    total += db_.execAndGet("SELECT total(last_row - first_row + 1) FROM " + old_ticks(name))
                 .getDouble();
  }
  for (const std::string& name : all) db_.exec("DROP VIEW IF EXISTS " + identifier(name));
  create_storage();

  double done = 0;
  for (const std::string& name : all) {
    upgrade_series(
        name, [&](std::int64_t rows) { progress((done += static_cast<double>(rows)) / total); });
    // At once, so that the next series can use their space.
    db_.exec(fmt::format("DROP TABLE {}; DROP TABLE {}", old_rows(name), old_ticks(name)));
  }

  std::map<std::string, std::string> added;
  for (const auto& [table, storage] : {std::pair{"params", "_params"},
                                       {"agents", "_lives"},
                                       {"tasks", "_tasks"},
                                       {"procedures", "_procedures"}})
    added[table] = add_users_columns(storage, table, "main");
  db_.createFunction("readable", 1, true, nullptr, make_readable);
  db_.exec(fmt::format(fmt::runtime(sql::from_version_1), fmt::arg("params", added["params"]),
                       fmt::arg("agents", added["agents"]), fmt::arg("tasks", added["tasks"]),
                       fmt::arg("procedures", added["procedures"])));
  create_views();
  create_study_views();
}

void Layout::upgrade_series(const std::string& name,
                            const std::function<void(std::int64_t)>& count) {
  const OldSeries old(db_, name);
  const std::vector<ColumnLayout>& columns = old.layout.columns;
  const std::unique_ptr<Sink> sink = sink_for(old.layout);
  const std::size_t batch_rows = 1 + (65'536 / (columns.size() + 1));
  BatchBuffer buffer(columns);
  const auto store = [&] {
    if (buffer.size() == 0) return;
    const std::optional<BatchBuffer> mended = with_readable_text(buffer.view(), columns);
    sink->append((mended ? *mended : buffer).view());
    count(static_cast<std::int64_t>(buffer.size()));
    buffer.truncate(0);
  };
  std::int64_t run = 0;
  for (Rows row = query(fmt::format(
           "SELECT t.run, t.tick{} FROM {} AS t CROSS JOIN {} AS r NOT INDEXED "
           "WHERE r._row BETWEEN t.first_row AND t.last_row ORDER BY t.run, t.tick, t.first_row",
           old.values, old_ticks(name), old_rows(name)));
       row.next();) {
    if (row.integer(0) != run || buffer.size() == batch_rows) store();
    if (row.integer(0) != run) sink->start(run = row.integer(0));
    for (std::size_t column = 0; column < columns.size(); ++column)
      buffer.add(column, row.cell(column + 2));
    buffer.end_row(row.integer(1));
  }
  store();
}

}  // namespace lockstep::detail::schema
