#include <fmt/format.h>

#include <algorithm>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/format.hpp>
#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::schema {

const char* sqlite_version() { return SQLite::getLibVersion(); }

Archive::Archive(const std::filesystem::path& file)
    : files_{open_for_reading(file)},
      layout_(std::make_shared<Layout>(files_[0]->db(), files_)),
      prepared_(std::make_shared<std::map<const char*, Rows>>()) {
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

void Archive::define(const Aggregate& aggregate) {
  add_aggregate(files_[0]->db().getHandle(), aggregate);
}

Rows& Archive::prepared(const char* sql, const std::vector<Value>& arguments) const {
  const auto [entry, is_new] =
      prepared_->try_emplace(sql, files_[0]->db().getHandle(), sql, arguments, files_);
  if (!is_new) entry->second.restart(arguments);
  return entry->second;
}

NamedValues Archive::named_values(const char* sql, const std::vector<Value>& arguments) const {
  NamedValues values;
  for (Rows& rows = prepared(sql, arguments); rows.next();)
    values.emplace_back(rows.text(0), rows.value(1));
  return values;
}

std::vector<std::int64_t> Archive::find(const std::string& name) const {
  std::vector<std::int64_t> ids;
  const auto collect = [&](const char* sql) {
    for (Rows& rows = prepared(sql, {name}); rows.next();) ids.push_back(rows.integer(0));
  };
  // An id or 'last' comes before a label that is spelled the same.
  collect("SELECT id FROM runs WHERE id = CAST(?1 AS INTEGER) AND CAST(id AS TEXT) = ?1");
  if (name == "last") collect("SELECT id FROM runs WHERE ?1 NOT NULL ORDER BY id DESC LIMIT 1");
  if (ids.empty()) collect("SELECT id FROM runs WHERE label = ?");
  return ids;
}

std::vector<std::string> Archive::labels() const {
  std::vector<std::string> labels;
  for (Rows rows = query("SELECT DISTINCT label FROM runs WHERE label NOT NULL"); rows.next();)
    labels.emplace_back(rows.text(0));
  return labels;
}

Rows Archive::runs() const {
  return query(
      "SELECT id, model, label, seed, status, ticks, fingerprint, started_at, "
      "round(seconds, 3) AS seconds FROM runs ORDER BY id");
}

NamedValues Archive::run(std::int64_t id) const {
  Rows& rows = prepared("SELECT * FROM runs WHERE id = ?", {id});
  if (!rows.next()) throw Refusal(fmt::format("there is no run {}", id));
  NamedValues values;
  for (const std::string& column : rows.columns())
    values.emplace_back(column, rows.value(values.size()));
  return values;
}

std::string Archive::experiment(std::int64_t run) const {
  return named_values("SELECT experiment, NULL FROM runs WHERE id = ?", {run}).at(0).first;
}

NamedValues Archive::seed_and_params(std::int64_t run) const {
  NamedValues values = named_values("SELECT 'seed', seed FROM runs WHERE id = ?", {run});
  for (auto& [name, value] : named_values(Layout::params_of_run, {run}))
    values.emplace_back(name == "seed" ? "param_seed" : name, std::move(value));
  return values;
}

Rows Archive::digests(std::int64_t run) const { return layout_->digests(run); }

std::string Archive::digest_parts(std::int64_t run, std::int64_t tick) const {
  Rows& rows = prepared(
      "SELECT parts FROM fingerprints WHERE run = ?1 AND tick = ?2 UNION ALL "
      "SELECT fingerprint_parts FROM runs WHERE id = ?1 AND ticks = ?2",
      {run, tick});
  return rows.next() ? std::string(rows.text(0)) : "{}";
}

NamedValues Archive::final_metrics(std::int64_t run) const {
  NamedValues values =
      named_values("SELECT name, value FROM final_metrics WHERE run = ? ORDER BY name", {run});
  // An unfinished run has no final metrics. Its last recorded values are given instead.
  return values.empty() ? metrics_at(run, layout_->last_tick_of("metrics", run)) : values;
}

NamedValues Archive::metrics_at(std::int64_t run, std::int64_t tick) const {
  return named_values("SELECT name, value FROM metrics WHERE run = ? AND tick = ? ORDER BY name",
                      {run, tick});
}

NamedValues Archive::files(std::int64_t run) const {
  return named_values("SELECT path, digest FROM files WHERE run = ?", {run});
}

std::optional<std::string> Archive::file_content(std::int64_t run, const std::string& path) const {
  Rows rows = query("SELECT content FROM files WHERE run = ? AND path = ?", {run, readable(path)});
  return rows.next() ? std::optional(std::string(rows.text(0))) : std::nullopt;
}

Rows Archive::pooled_runs() const { return layout_->pooled_runs(); }
Rows Archive::plans() const { return layout_->plans(); }
Rows Archive::readings() const { return layout_->readings(); }

std::set<std::string> Archive::sampled_parts(std::int64_t run) const {
  std::set<std::string> parts;
  for (Rows rows = layout_->sampled_parts(run); rows.next();) parts.emplace(rows.text(0));
  return parts;
}

std::string Archive::study(std::int64_t run) const {
  Rows& rows = prepared("SELECT sweep_label FROM sweep_runs WHERE run = ?", {run});
  return rows.next() ? std::string(rows.text(0)) : "";
}

Rows& Archive::final_values(const std::vector<std::int64_t>& runs) const {
  return prepared(Layout::final_values_of_runs, {fmt::format("[{}]", fmt::join(runs, ","))});
}

Rows& Archive::metrics_in(std::int64_t run, std::int64_t from, std::int64_t to) const {
  return prepared("SELECT name, value, tick FROM metrics WHERE run = ? AND tick BETWEEN ? AND ?",
                  {run, from, to});
}

std::vector<std::string> Archive::series_names(std::int64_t run) const {
  return layout_->series_names(run);
}

Rows Archive::ticks_of(const std::string& series, std::int64_t run, std::int64_t from) const {
  return layout_->ticks_of(series, run, from);
}

std::vector<std::string> Archive::columns_of(const std::string& table) const {
  std::vector<std::string> names = layout_->fields_of(table);
  if (names.empty()) return query("SELECT * FROM " + identifier(table)).columns();
  names.insert(names.begin(), {"run", "tick"});
  return names;
}

NamedValues Archive::table_sizes(std::int64_t run) const { return layout_->sizes(run); }

Rows Archive::known_columns() const {
  return query(
      "SELECT t.name, c.name FROM pragma_table_list AS t, pragma_table_info(t.name, t.schema) AS c "
      "WHERE t.name NOT GLOB '_*' AND t.name NOT GLOB 'sqlite_*'");
}

Rows Archive::dictionary() const { return query(sql::dictionary); }
Rows Archive::trace_events(std::int64_t run) const { return query(sql::trace, {run}); }

}  // namespace lockstep::detail::schema
