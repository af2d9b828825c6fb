#include <fmt/core.h>

#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/database.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>

namespace lockstep::schema {

Archive::Archive(const std::filesystem::path& file)
    : db_(std::make_shared<SQLite::Database>(open_for_reading(file))) {
  db_->exec("BEGIN");
}

Rows Archive::query(const std::string& sql, const std::vector<Value>& arguments) const {
  return {db_->getHandle(), sql, arguments};
}

std::vector<std::int64_t> Archive::find(const std::string& name) const {
  std::vector<std::int64_t> ids;
  for (Rows rows = query(sql::read::find_run, {name}); rows.next();) ids.push_back(rows.integer(0));
  return ids;
}

std::vector<std::string> Archive::labels() const {
  std::vector<std::string> labels;
  for (Rows rows = query(sql::read::labels); rows.next();) labels.emplace_back(rows.text(0));
  return labels;
}

Rows Archive::runs() const { return query(sql::read::runs); }
Rows Archive::digests(std::int64_t run) const { return query(sql::read::digests, {run}); }

NamedValues Archive::run(std::int64_t id) const {
  Rows rows = query(sql::read::run, {id});
  if (!rows.next()) throw Refusal(fmt::format("there is no run {}", id));
  NamedValues values;
  for (const std::string& column : rows.columns())
    values.emplace_back(column, rows.value(values.size()));
  return values;
}

NamedValues Archive::final_metrics(std::int64_t run) const {
  NamedValues metrics;
  for (Rows rows = query(sql::read::final_metrics, {run}); rows.next();) {
    metrics.emplace_back(rows.text(0), rows.value(1));
  }
  return metrics;
}

NamedValues Archive::series_sizes(std::int64_t run) const {
  NamedValues sizes;
  for (Rows names = query(sql::read::series_names); names.next();) {
    const std::string name(names.text(0));
    Rows size =
        query(fmt::format(fmt::runtime(sql::read::series_size), fmt::arg("ticks", ticks_of(name))),
              {run});
    if (size.next() && size.integer(0) > 0) sizes.emplace_back(name, size.integer(0));
  }
  return sizes;
}

}  // namespace lockstep::schema
