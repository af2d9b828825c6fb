// Takes runs, or their last ticks, out of a file.
#include <fmt/format.h>

#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/layout/stored_series.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {

void Layout::erase_ticks_from(std::int64_t run, std::int64_t tick) {
  // Neighbouring blocks go in one statement.
  std::int64_t series = 0;
  std::int64_t first = 0;
  std::int64_t last = 0;
  const auto erase_range = [&] {
    if (series == 0) return;
    statements_.run(fmt::format("DELETE FROM {} WHERE _row BETWEEN ? AND ?",
                                StoredSeries{.id = series, .name = {}}.rows()),
                    {first, last});
  };
  for (const char* blocks : {"_blocks", "_agent_blocks"}) {
    statements_.for_each(
        fmt::format("SELECT series, first_row, last_row FROM {} WHERE run = ? AND tick >= ? "
                    "ORDER BY series, tick",
                    blocks),
        {run, tick}, [&](SQLite::Statement& block) {
          if (block.getColumn(0).getInt64() != series ||
              block.getColumn(1).getInt64() != last + 1) {
            erase_range();
            series = block.getColumn(0).getInt64();
            first = block.getColumn(1).getInt64();
          }
          last = block.getColumn(2).getInt64();
        });
  }
  erase_range();
  for (const char* table : {"_blocks", "_agent_blocks", "_digests"})
    statements_.run(fmt::format("DELETE FROM {} WHERE run = ? AND tick >= ?", table), {run, tick});
}

void Layout::erase_runs(const std::vector<std::int64_t>& runs) {
  for (const std::int64_t run : runs)
    erase_ticks_from(run, std::numeric_limits<std::int64_t>::min());
  // All at once, because a user's table may have no index on `run`.
  const std::string listed = fmt::format("({})", fmt::join(runs, ","));
  erase_plans_of(listed);
  for (const RunTable& table : tables_of_runs("main")) {
    db_.exec(fmt::format("DELETE FROM {} AS r WHERE {}run IN {}", identifier(table.name),
                         table.key_prefix, listed));
  }
  db_.exec(
      fmt::format("DELETE FROM _watched WHERE run IN {0}; DELETE FROM runs WHERE id IN {0};"
                  "DELETE FROM _contents WHERE digest NOT IN (SELECT digest FROM _files)",
                  listed));
}

void Layout::erase_unused_ids() {
  db_.exec(fmt::format(
      "DELETE FROM _ids WHERE agent >> {} NOT IN (SELECT bucket FROM _agent_blocks)", bucket_bits));
}

std::vector<Layout::RunTable> Layout::tables_of_runs(std::string_view file) {
  std::vector<RunTable> tables;
  const std::string listing = fmt::format(R"(
      SELECT s.name, s.sql, max(c.name = '_zero')
      FROM {0}.sqlite_schema AS s CROSS JOIN pragma_table_info(s.name, '{0}') AS c
      WHERE s.type = 'table' AND s.sql NOT LIKE 'CREATE VIRTUAL %' AND s.name NOT GLOB '_series_*'
        AND s.name NOT IN ('_blocks', '_agent_blocks', '_watched')
      GROUP BY s.name HAVING max(c.name = 'run'))",
                                          file);
  for (Rows table = query(listing); table.next();) {
    tables.push_back({std::string(table.text(0)), std::string(table.text(1)),
                      table.integer(2) != 0 ? "r._zero = 0 AND " : ""});
  }
  return tables;
}

}  // namespace lockstep::detail::schema
