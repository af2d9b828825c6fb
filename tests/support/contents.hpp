// All that a file holds of its runs, in a form that does not depend on their ids.
#pragma once

#include <fmt/core.h>

#include <support/scratch.hpp>

namespace support {

/// The rows of each table, for the runs that meet a condition.
inline Json contents_of(const std::string& file, const std::string& condition = "true") {
  const Sql db(file);
  Json all;
  for (
      const Json& table : db.column(
          R"(SELECT name FROM sqlite_schema AS s WHERE name NOT GLOB '_*' AND name NOT GLOB 'typed_*' AND type IN ('table', 'view')
      AND EXISTS (SELECT * FROM pragma_table_info(s.name) WHERE name = 'run'))")) {
    const std::string name = table;
    const std::string columns =
        db.value(fmt::format(R"(SELECT group_concat('t."' || name || '"') FROM (
        SELECT name FROM pragma_table_info('{}') WHERE name != 'run' ORDER BY 1))",
                             name));
    const Json rows = db(fmt::format(R"(SELECT experiment, status, fingerprint, {1}
        FROM runs CROSS JOIN "{0}" AS t ON runs.id = t.run WHERE {2} ORDER BY 1, {1})",
                                     name, columns, condition));
    if (!rows.empty()) all[name] = rows;
  }
  return all;
}

}  // namespace support
