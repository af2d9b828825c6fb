// Copies runs from another file, which is attached as `source`.
#include <fmt/format.h>

#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/layout/stored_series.hpp>
#include <lockstep/schema/values/text.hpp>
#include <set>

namespace lockstep::detail::schema {

std::vector<std::string> Layout::copied_columns(const std::string& table) {
  if (!add_users_columns(table, table, "source").empty()) create_views();
  std::vector<std::string> columns;
  for (Rows column = query(R"(
           WITH c AS (SELECT * FROM pragma_table_info(?1, 'source'))
           SELECT name FROM c WHERE name != 'run'
             AND NOT (pk = 1 AND upper(type) = 'INTEGER' AND (SELECT max(pk) FROM c) = 1))",
                           {table});
       column.next();) {
    columns.push_back(identifier(column.text(0)));
  }
  return columns;
}

// The rows of a user's table keep their keys, unless this file already uses one of those keys.
std::string Layout::kept_key(const RunTable& table) {
  Rows column = query(
      "WITH c AS (SELECT * FROM pragma_table_info(?1, 'source')) SELECT name FROM c "
      "WHERE name != 'run' AND pk = 1 AND upper(type) = 'INTEGER' AND (SELECT max(pk) FROM c) = 1",
      {table.name});
  if (!column.next()) return "";
  std::string key = identifier(column.text(0));
  const std::string clash = fmt::format(
      "SELECT 1 FROM source.{0} WHERE run IN (SELECT old FROM merging) AND {1} IN (SELECT {1} FROM "
      "main.{0})",
      identifier(table.name), key);
  if (!query(clash).next()) return key;
  if (query(
          "SELECT 1 FROM source.sqlite_schema AS s, pragma_foreign_key_list(s.name, 'source') AS k "
          "WHERE s.type = 'table' AND k.\"table\" = ? COLLATE NOCASE",
          {table.name})
          .next()) {
    throw Refusal(
        fmt::format("both files have rows of {} with the same {}, to which another table refers; "
                    "renumber them in one file",
                    table.name, key));
  }
  return "";
}

void Layout::copy_runs(const std::map<std::int64_t, std::int64_t>& ids) {
  db_.exec(
      "CREATE TEMP TABLE IF NOT EXISTS merging (old INTEGER PRIMARY KEY, new INTEGER);"
      "DELETE FROM merging");
  for (const auto& [old_id, new_id] : ids)
    statements_.run("INSERT INTO merging VALUES (?, ?)", {old_id, new_id});

  std::map<std::int64_t, std::map<std::int64_t, std::int64_t>> runs_by_series;
  for (const auto& run : ids) {
    for (const std::int64_t series : series_of(run.first, "source"))
      runs_by_series[series].insert(run);
  }
  for (const auto& [series, runs] : runs_by_series) copy_series(series, runs);

  for (const RunTable& table : tables_of_runs("source")) {
    if (!query("SELECT 1 FROM pragma_table_info(?, 'main')", {table.name}).next())
      SQLite::Statement(db_, table.definition).exec();
    std::string columns;
    std::string values;
    std::vector<std::string> copied = copied_columns(table.name);
    if (const std::string key = kept_key(table); !key.empty()) copied.push_back(key);
    for (const std::string& column : copied) {
      columns += ", " + column;
      values += ", r." + column;
    }
    db_.exec(
        fmt::format("INSERT OR FAIL INTO main.{0} (run{1}) SELECT merging.new{2} "
                    "FROM merging CROSS JOIN source.{0} AS r ON {3}r.run = merging.old",
                    identifier(table.name), columns, values, table.key_prefix));
  }
  db_.exec(
      "INSERT OR IGNORE INTO main._contents SELECT * FROM source._contents "
      "WHERE digest IN (SELECT digest FROM merging CROSS JOIN source._files ON run = old)");
}

void Layout::copy_series(std::int64_t id, const std::map<std::int64_t, std::int64_t>& ids) {
  const StoredSeries from = series_by_id(id, "source");
  const StoredSeries to = prepare(from);
  if (from.by_agent != to.by_agent) {
    throw Refusal(fmt::format(
        "{} holds samples in one file, and a watcher's own table in the other", from.name));
  }
  // ?1 is the run's id in the source, ?2 its id here, and ?3 the offset between their row ids.
  std::vector<std::string> columns;
  std::vector<std::string> values;
  if (!from.by_agent) {
    columns = {"run", "tick"};
    values = {"?2", "r.tick"};
  }
  for (std::size_t place = 0; place < from.columns.size(); ++place) {
    columns.push_back(to.home_of(from.columns[place]));
    values.push_back(fmt::format("r.c{}", place));
  }
  const std::string blocks = fmt::format("source.{} AS b", from.blocks());
  const std::string of_run = fmt::format("b.run = ?1 AND b.series = {}", from.id);
  const std::string copy_whole_range = fmt::format(
      "INSERT OR FAIL INTO main.{} ({}) SELECT {} FROM source.{} AS r "
      "WHERE _row BETWEEN ?4 AND ?5",
      to.rows(), fmt::join(columns, ", "), fmt::join(values, ", "), from.rows());
  const bool has_columns = !columns.empty();
  columns.emplace_back("_row");
  values.emplace_back("r._row + ?3");
  const std::string copy_by_block = fmt::format(
      "INSERT OR FAIL INTO main.{} ({}) SELECT {} FROM {} CROSS JOIN source.{} AS r NOT INDEXED "
      "WHERE {} AND r._row BETWEEN first_row AND last_row",
      to.rows(), fmt::join(columns, ", "), fmt::join(values, ", "), blocks, from.rows(), of_run);
  const std::string copy_blocks = fmt::format(
      "INSERT OR FAIL INTO main.{} SELECT ?2, {}, tick, {}first_row + ?3, last_row + ?3, size{} "
      "FROM {} WHERE {}",
      to.blocks(), to.id, from.by_agent ? "bucket, " : "", from.by_agent ? ", base + ?3" : "",
      blocks, of_run);
  const std::string extent = fmt::format(
      "SELECT min(first_row), max(last_row), sum(size) FROM {} WHERE {}", blocks, of_run);
  const std::string last_row = "SELECT max(_row) FROM main." + to.rows();

  for (const auto& [old_id, new_id] : ids) {
    if (!to.is_builtin())
      statements_.run("INSERT INTO main._watched VALUES (?, ?)", {new_id, to.id});
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t size = 0;
    statements_.for_each(extent, {old_id}, [&](SQLite::Statement& row) {
      first = row.getColumn(0).getInt64();
      last = row.getColumn(1).getInt64();
      size = row.getColumn(2).getInt64();
    });
    if (size == 0) continue;
    const std::int64_t shift = statements_.integer(last_row) + 1 - first;
    statements_.run(copy_blocks, {old_id, new_id, shift});
    // Without gaps, SQLite's own numbers are right, and it is twice as fast.
    has_columns&& size == last - first + 1
        ? statements_.run(copy_whole_range, {old_id, new_id, shift, first, last})
        : statements_.run(copy_by_block, {old_id, new_id, shift});
  }
  if (from.by_agent) copy_agent_ids(from);
}

// Of the buckets that the runs being merged have sampled, unless this file has all of them.
void Layout::copy_agent_ids(const StoredSeries& from) {
  std::set<std::pair<std::int64_t, std::int64_t>> ranges;
  statements_.for_each(
      "SELECT min(first_row - base), max(last_row - base) FROM merging "
      "CROSS JOIN source._agent_blocks ON run = old AND series = ? GROUP BY old, bucket",
      {from.id}, [&](SQLite::Statement& range) {
        ranges.emplace(range.getColumn(0).getInt64(), range.getColumn(1).getInt64());
      });
  for (const auto& [low, high] : ranges) {
    if (statements_.integer("SELECT count(*) FROM main._ids WHERE agent BETWEEN ? AND ?",
                            {low, high}) > high - low)
      continue;
    statements_.run(
        "INSERT OR IGNORE INTO main._ids (agent) "
        "SELECT agent FROM source._ids WHERE agent BETWEEN ? AND ?",
        {low, high});
  }
}

}  // namespace lockstep::detail::schema
