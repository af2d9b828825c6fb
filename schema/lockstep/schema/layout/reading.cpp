// What the views cannot tell quickly: which series a run has, and at which ticks.
#include <fmt/format.h>

#include <lockstep/schema/layout/layout.hpp>
#include <lockstep/schema/layout/stored_series.hpp>

namespace lockstep::detail::schema {

const char* const Layout::params_of_run = "SELECT name, value FROM _params WHERE run = ?1";

std::vector<std::int64_t> Layout::series_of(std::int64_t run, std::string_view file) const {
  std::vector<std::int64_t> ids;
  for (std::int64_t id = 1; id <= StoredSeries::builtin_count; ++id) ids.push_back(id);
  statements_.for_each(fmt::format("SELECT series FROM {}._watched WHERE run = ?", file), {run},
                       [&](SQLite::Statement& row) { ids.push_back(row.getColumn(0).getInt64()); });
  return ids;
}

std::vector<std::string> Layout::series_names(std::int64_t run) const {
  std::vector<std::string> names;
  for (const std::int64_t id : series_of(run)) names.push_back(series_by_id(id).name);
  std::ranges::sort(names);
  return names;
}

NamedValues Layout::sizes(std::int64_t run) const {
  NamedValues sizes;
  const auto note = [&](const std::string& name, std::int64_t size) {
    if (size > 0) sizes.emplace_back(name, size);
  };
  for (const std::int64_t id : series_of(run)) {
    const StoredSeries series = series_by_id(id);
    note(series.name,
         statements_.integer(
             fmt::format("SELECT sum(size) FROM {} WHERE run = ? AND series = ?", series.blocks()),
             {run, id}));
  }
  note("fingerprints", statements_.integer("SELECT count(*) FROM _digests WHERE run = ?", {run}));
  std::ranges::sort(sizes, {}, &NamedValues::value_type::first);
  for (const char* view : {"agents", "memberships", "procedures", "tasks"})
    note(view,
         statements_.integer(fmt::format("SELECT count(*) FROM {} WHERE run = ?", view), {run}));
  return sizes;
}

Rows Layout::ticks_of(const std::string& series, std::int64_t run, std::int64_t from) const {
  const StoredSeries stored = find_series(series).value();
  return query(
      fmt::format("SELECT tick, sum(size) FROM {} WHERE run = ? AND series = ? AND tick >= ? "
                  "GROUP BY tick ORDER BY tick",
                  stored.blocks()),
      {run, stored.id, from});
}

std::int64_t Layout::last_tick_of(const std::string& series, std::int64_t run) const {
  const StoredSeries stored = find_series(series).value();
  return statements_.integer(
      fmt::format("SELECT max(tick) FROM {} WHERE run = ? AND series = ?", stored.blocks()),
      {run, stored.id});
}

std::vector<std::string> Layout::fields_of(const std::string& series) const {
  const std::optional<StoredSeries> stored = find_series(series);
  if (!stored) return {};
  const StoredSeries plain = stored->arranged(false);
  std::vector<std::string> names;
  for (const auto& places : plain.fields()) names.push_back(plain.columns[places[0]].name);
  return names;
}

Rows Layout::digests(std::int64_t run) const {
  return query(R"(
      SELECT tick, printf('%016x', digest), history FROM _digests WHERE run = ?1
      UNION ALL
      SELECT ticks, fingerprint, NULL FROM runs WHERE id = ?1 AND fingerprint NOT NULL
        AND NOT EXISTS (SELECT * FROM _digests WHERE run = ?1 AND tick = runs.ticks)
      ORDER BY 1)",
               {run});
}

}  // namespace lockstep::detail::schema
