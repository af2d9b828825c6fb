#include <fmt/format.h>

#include <algorithm>
#include <lockstep/schema/format.hpp>
#include <lockstep/schema/series.hpp>
#include <lockstep/schema/sql.hpp>
#include <lockstep/schema/tracks.hpp>
#include <span>

namespace lockstep::schema {
namespace {

constexpr std::string_view samples_prefix = "samples_";
constexpr std::string_view environment_prefix = "environment_";

std::vector<std::string> leading_keys(const std::vector<std::string>& columns) {
  for (std::vector<std::string> keys :
       {std::vector<std::string>{"agent"}, {"y", "x"}, {"source", "target"}}) {
    if (columns.size() > keys.size() && std::equal(keys.begin(), keys.end(), columns.begin()))
      return keys;
  }
  return {};
}

}  // namespace

Tracks::Tracks(const Archive& archive, std::int64_t run, std::int64_t from, std::int64_t to)
    : archive_(archive), window_{run, from, to} {
  for (const std::string& series : archive.series_names()) {
    if (series != "fingerprints" && series != "messages" && series != "metrics") add_series(series);
  }
}

void Tracks::add_series(const std::string& series) {
  std::vector<std::string> columns = archive_.columns_of("_rows_" + series);
  columns.erase(columns.begin());
  std::vector<std::string> keys = leading_keys(columns);
  Track track{Track::Kind::table, series};
  if (series.starts_with(samples_prefix) && keys.size() == 1) {
    track = {Track::Kind::field};
  } else if (series.starts_with(environment_prefix)) {
    track = {Track::Kind::environment, series.substr(environment_prefix.size())};
  } else {
    keys.clear();
  }
  const std::string key_list =
      fmt::format("{}, {}, ''", keys.empty() ? "0" : keys[0], keys.size() < 2 ? "0" : keys[1]);
  for (const std::string& column : std::span(columns).subspan(keys.size())) {
    const auto statement = [&](const char* script) {
      return fmt::format(fmt::runtime(script), fmt::arg("series", identifier(series)),
                         fmt::arg("column", identifier(column)), fmt::arg("keys", key_list));
    };
    if (!archive_.query(statement(sql::evidence::has_values), window_).next()) continue;
    track.column = column;
    Origin& origin = columns_[track];
    origin.keys = keys;
    origin.statements.push_back(statement(sql::evidence::values));
  }
}

std::vector<Track> Tracks::columns() const {
  std::vector<Track> all;
  all.reserve(columns_.size());
  for (const auto& [track, origin] : columns_) all.push_back(track);
  return all;
}

Rows Tracks::read(const Track& track) const {
  using enum Track::Kind;
  static const std::map<Track::Kind, const char*> fixed{{message, sql::evidence::messages},
                                                        {birth, sql::evidence::births},
                                                        {death, sql::evidence::deaths},
                                                        {role, sql::evidence::roles},
                                                        {metric, sql::evidence::metrics}};
  if (fixed.contains(track.kind)) return archive_.query(fixed.at(track.kind), window_);
  const std::vector<std::string>& statements = columns_.at(track).statements;
  if (statements.size() == 1) return archive_.query(statements[0], window_);
  return archive_.query(fmt::format(fmt::runtime(sql::evidence::values_of_several),
                                    fmt::arg("tables", fmt::join(statements, "UNION ALL\n"))),
                        window_);
}

std::vector<std::string> Tracks::keys(const Track& track) const { return columns_.at(track).keys; }

std::optional<std::int64_t> next_sample(const Archive& archive, std::int64_t run,
                                        std::int64_t from) {
  std::optional<std::int64_t> next;
  for (const std::string& series : archive.series_names()) {
    if (!series.starts_with(samples_prefix)) continue;
    Rows tick = archive.query(
        fmt::format(fmt::runtime(sql::evidence::next_tick), fmt::arg("ticks", ticks_of(series))),
        {run, from});
    if (tick.next() && (!next || tick.integer(0) < *next)) next = tick.integer(0);
  }
  return next;
}

Rows messages_received(const Archive& archive, std::int64_t run, std::int64_t tick,
                       std::int64_t agent) {
  return archive.query(sql::evidence::received, {run, tick, agent});
}

}  // namespace lockstep::schema
