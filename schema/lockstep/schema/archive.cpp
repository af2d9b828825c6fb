#include <fmt/core.h>

#include <algorithm>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/format.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>

namespace lockstep::schema {

Archive::Archive(const std::filesystem::path& file) : files_{open_for_reading(file)} {
  files_[0]->db().exec("BEGIN");
}

Rows Archive::query(const std::string& sql, const std::vector<Value>& arguments) const {
  return {files_[0]->db().getHandle(), sql, arguments, files_};
}

Rows Archive::query_by_name(const std::string& sql, const NamedValues& parameters) const {
  Rows rows = query(sql);
  std::vector<Value> arguments;
  const std::vector<std::string> names = rows.parameters();
  for (const std::string& name : names) {
    const auto given = std::ranges::find(parameters, name, &NamedValues::value_type::first);
    if (given == parameters.end())
      throw Refusal(fmt::format("the statement has a parameter without a value: {}", name));
    arguments.push_back(given->second);
  }
  for (const auto& [name, value] : parameters) {
    if (std::ranges::count(names, name) == 0)
      throw Refusal(fmt::format("the statement has no parameter '{}'", name));
    if (std::ranges::count(parameters, name, &NamedValues::value_type::first) > 1)
      throw Refusal(fmt::format("'{}' is given twice", name));
  }
  rows.restart(arguments);
  return rows;
}

void Archive::attach(const std::filesystem::path& file, const std::string& name) {
  files_.push_back(std::make_shared<ReadableFile>(file));
  if (!files_.back()->is_writable()) leave_log_alone(files_[0]->db());
  try {
    query("ATTACH ? AS ?", {files_.back()->uri(), name}).next();
  } catch (const std::runtime_error& error) {
    throw Refusal(fmt::format("cannot attach {}: {}", file.string(), error.what()));
  }
}

NamedValues Archive::seed_and_params(std::int64_t run) const {
  return named_values(sql::read::params, {run});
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

NamedValues Archive::named_values(const char* sql, const std::vector<Value>& arguments) const {
  const auto [entry, is_new] =
      prepared_.try_emplace(sql, files_[0]->db().getHandle(), sql, arguments, files_);
  Rows& rows = entry->second;
  if (!is_new) rows.restart(arguments);
  NamedValues values;
  while (rows.next()) values.emplace_back(rows.text(0), rows.value(1));
  return values;
}

std::string Archive::digest_parts(std::int64_t run, std::int64_t tick) const {
  Rows rows = query(sql::read::digest_parts, {run, tick});
  return rows.next() ? std::string(rows.text(0)) : "{}";
}

NamedValues Archive::final_metrics(std::int64_t run) const {
  return named_values(sql::read::final_metrics, {run});
}

NamedValues Archive::metrics_at(std::int64_t run, std::int64_t tick) const {
  return named_values(sql::read::metrics_at, {run, tick});
}

NamedValues Archive::files(std::int64_t run) const { return named_values(sql::read::files, {run}); }

std::optional<std::string> Archive::file_content(std::int64_t run, const std::string& path) const {
  Rows rows = query(sql::read::file_content, {run, path});
  return rows.next() ? std::optional(std::string(rows.text(0))) : std::nullopt;
}

Rows Archive::finished_runs(const std::string& label) const {
  return query(sql::read::finished_runs, {label});
}
Rows Archive::swept() const { return query(sql::read::swept); }
Rows Archive::arms(const std::string& label) const { return query(sql::read::arms, {label}); }

Rows Archive::endings() const { return query(sql::read::endings); }
Rows Archive::all_final_metrics() const { return query(sql::read::all_final_metrics); }

std::string Archive::experiment(std::int64_t run) const {
  return std::get<std::string>(named_values(sql::read::experiment, {run}).at(0).second);
}

std::vector<std::string> Archive::series_names() const {
  std::vector<std::string> names;
  for (Rows rows = query(sql::read::series_names); rows.next();) names.emplace_back(rows.text(0));
  return names;
}

std::vector<std::string> Archive::columns_of(const std::string& table) const {
  std::vector<std::string> names;
  for (StoredColumn& column : stored_columns(files_[0]->db(), table))
    names.push_back(std::move(column.name));
  return names;
}

NamedValues Archive::series_sizes(std::int64_t run) const {
  NamedValues sizes;
  for (const std::string& name : series_names()) {
    Rows size =
        query(fmt::format(fmt::runtime(sql::read::series_size), fmt::arg("ticks", ticks_of(name))),
              {run});
    if (size.next() && size.integer(0) > 0) sizes.emplace_back(name, size.integer(0));
  }
  return sizes;
}

NamedValues Archive::table_sizes(std::int64_t run) const {
  NamedValues sizes = series_sizes(run);
  std::ranges::move(named_values(sql::read::table_sizes, {run}), std::back_inserter(sizes));
  return sizes;
}

}  // namespace lockstep::schema
