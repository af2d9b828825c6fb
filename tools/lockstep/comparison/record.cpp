#include <lockstep/comparison/record.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {

Record::Record(const StoredRun& run, Tick from, Tick to)
    : run_(run), from_(from), to_(to), tracks_(run.archive(), run.id(), from, to) {}

Record::Cover Record::cover_by(std::string_view watcher_type) const {
  Cover cover = Cover::none;
  for (const Json& watcher : run_.experiment().value("watchers", Json::array())) {
    if (watcher["type"].get<std::string>() != watcher_type) continue;
    const auto is_filter = [](const Json& value) {
      return (value.is_array() && !value.empty()) || (value.is_string() && value != Json(""));
    };
    // Its type is one such value.
    const bool whole = std::ranges::count_if(watcher, is_filter) == 1 && watcher["every"] == 1 &&
                       watcher["from"] == 0 && watcher.value("to", never) >= to_;
    cover = std::max(cover, whole ? Cover::all : Cover::some);
  }
  return cover;
}

Record::Cover Record::cover_of(Track::Kind kind) const {
  using enum Track::Kind;
  if (kind == message) return cover_by("messages");
  if (kind == birth || kind == death || kind == role) return cover_by("population");
  return kind == environment && from_ == to_ ? Cover::all : Cover::some;
}

std::vector<Track> Record::tracks() const {
  using enum Track::Kind;
  std::vector<Track> all = tracks_.columns();
  for (const Track::Kind kind : {message, birth, death, role, metric}) {
    if (cover_of(kind) != Cover::none) all.push_back({kind});
  }
  std::ranges::sort(all);
  return all;
}

bool Record::is_complete(const Track& track) const { return cover_of(track.kind) == Cover::all; }

Cursor Record::read(const Track& track) const {
  const bool numbered = track.kind == Track::Kind::table;
  return [rows = tracks_.read(track), numbered](Entry& entry) mutable {
    if (!rows.next()) return false;
    const bool same_tick = std::exchange(entry.tick, rows.integer(0)) == rows.integer(0);
    entry.key = {numbered ? (same_tick ? entry.key[0] : 0) + 1 : rows.integer(1), rows.integer(2)};
    entry.name = rows.text(3);
    entry.value = rows.value(4);
    return true;
  };
}

std::optional<std::vector<ReceivedMessage>> Record::received(Address agent, Tick tick) const {
  if (cover_by("messages") != Cover::all) return std::nullopt;
  std::vector<ReceivedMessage> messages;
  for (auto rows = schema::messages_received(run_.archive(), run_.id(), tick - 1, agent.id);
       rows.next();) {
    messages.push_back(
        {rows.integer(0), {rows.integer(1)}, std::string(rows.text(2)), std::string(rows.text(3))});
  }
  return messages;
}

}  // namespace lockstep
