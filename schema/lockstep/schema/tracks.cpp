#include <fmt/format.h>

#include <algorithm>
#include <lockstep/schema/tracks.hpp>
#include <lockstep/schema/values/text.hpp>
#include <span>

namespace lockstep::detail::schema {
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

// Each takes the run and the first and last tick.
const std::map<Track::Kind, const char*>& fixed_tracks() {
  using enum Track::Kind;
  static const std::map<Track::Kind, const char*> statements{{message, R"(
        SELECT sent, id, sender, '', '{"to":' || coalesce(receiver, 'null')
          || ',"subject":' || json_quote(subject) || ',"payload":' || payload || '}'
        FROM messages WHERE run = ?1 AND tick >= ?2 AND sent BETWEEN ?2 AND ?3 ORDER BY sent, id)"},
                                                             {birth, R"(
        SELECT born, agent, 0, '', type || coalesce(' ' || name, '') FROM agents
        WHERE run = ?1 AND born BETWEEN ?2 AND ?3 ORDER BY born, agent)"},
                                                             {death, R"(
        SELECT died, agent, 0, '', 'dies' FROM agents
        WHERE run = ?1 AND died BETWEEN ?2 AND ?3 ORDER BY died, agent)"},
                                                             {role, R"(
        SELECT joined, agent, 0, role || ' in ' || group_name, 'takes it' FROM memberships
        WHERE run = ?1 AND joined BETWEEN ?2 AND ?3
        UNION ALL
        SELECT left_at, agent, 1, role || ' in ' || group_name, 'leaves it' FROM memberships
        WHERE run = ?1 AND left_at BETWEEN ?2 AND ?3
        ORDER BY 1, 2, 3, 4)"},
                                                             {metric, R"(
        SELECT tick, 0, 0, name, value FROM metrics
        WHERE run = ?1 AND tick BETWEEN ?2 AND ?3 ORDER BY tick, name)"}};
  return statements;
}

}  // namespace

Tracks::Tracks(const Archive& archive, std::int64_t run, std::int64_t from, std::int64_t to)
    : archive_(archive), window_{run, from, to} {
  for (const std::string& series : archive.series_names(run)) {
    if (series != "messages" && series != "metrics") add_series(series);
  }
}

void Tracks::add_series(const std::string& series) {
  std::vector<std::string> columns = archive_.columns_of(series);
  columns.erase(columns.begin(), columns.begin() + 2);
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
    // Rows come by tick, and then in the order in which they were recorded.
    const std::string values =
        fmt::format("SELECT tick, {}, {} FROM {} WHERE run = ?1 AND tick BETWEEN ?2 AND ?3",
                    key_list, identifier(column), identifier(series));
    // The column may have been added by other runs.
    if (!archive_.query(fmt::format("{} AND {} NOT NULL", values, identifier(column)), window_)
             .next())
      continue;
    track.column = column;
    Origin& origin = columns_[track];
    origin.keys = keys;
    origin.statements.push_back(values);
  }
}

std::vector<Track> Tracks::columns() const {
  std::vector<Track> all;
  all.reserve(columns_.size());
  for (const auto& [track, origin] : columns_) all.push_back(track);
  return all;
}

std::vector<Rows> Tracks::read(const Track& track) const {
  if (fixed_tracks().contains(track.kind))
    return {archive_.query(fixed_tracks().at(track.kind), window_)};
  std::vector<Rows> tables;
  for (const std::string& statement : columns_.at(track).statements)
    tables.push_back(archive_.query(statement, window_));
  return tables;
}

std::vector<std::string> Tracks::keys(const Track& track) const { return columns_.at(track).keys; }

std::optional<std::int64_t> next_sample(const Archive& archive, std::int64_t run,
                                        std::int64_t from) {
  std::optional<std::int64_t> next;
  for (const std::string& series : archive.series_names(run)) {
    if (!series.starts_with(samples_prefix)) continue;
    Rows tick = archive.ticks_of(series, run, from);
    if (tick.next() && (!next || tick.integer(0) < *next)) next = tick.integer(0);
  }
  return next;
}

Rows messages_received(const Archive& archive, std::int64_t run, std::int64_t tick,
                       std::int64_t agent) {
  return archive.query(
      "SELECT id, sender, subject, payload FROM messages "
      "WHERE run = ?1 AND tick = ?2 AND receiver = ?3 AND fate = 'delivered'",
      {run, tick, agent});
}

}  // namespace lockstep::detail::schema
