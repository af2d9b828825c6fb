#include <lockstep/analysis/comparison/stored_evidence.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

// Rows without keys are `numbered` within their tick.
Cursor cursor_over(schema::Rows rows, bool numbered) {
  return [rows = std::move(rows), numbered](Entry& entry) mutable {
    if (!rows.next()) return false;
    const bool same_tick = std::exchange(entry.tick, rows.integer(0)) == rows.integer(0);
    entry.key = {numbered ? (same_tick ? entry.key[0] : 0) + 1 : rows.integer(1), rows.integer(2)};
    entry.name = rows.text(3);
    entry.value = rows.value(4);
    return true;
  };
}

// One entry for each place. Where tables overlap, a value beats a NULL.
Cursor merged(std::vector<Cursor> tables) {
  using Head = std::pair<Entry, std::size_t>;  // The next entry of a table, and that table.
  const auto is_later = [](const Head& a, const Head& b) {
    return a.first.place() > b.first.place();
  };
  std::vector<Head> heads;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    if (!tables[table](heads.emplace_back(Entry(), table).first)) heads.pop_back();
  }
  std::ranges::make_heap(heads, is_later);
  return [tables = std::move(tables), heads = std::move(heads), is_later](Entry& entry) mutable {
    if (heads.empty()) return false;
    entry = heads.front().first;
    while (!heads.empty() && heads.front().first.place() == entry.place()) {
      std::ranges::pop_heap(heads, is_later);
      auto& [next, table] = heads.back();
      if (entry.value.index() == 0) entry.value = next.value;
      tables[table](next) ? void(std::ranges::push_heap(heads, is_later)) : heads.pop_back();
    }
    return true;
  };
}

}  // namespace

StoredEvidence::StoredEvidence(const StoredRun& run, Tick from, Tick to)
    : run_(run), from_(from), to_(to), tracks_(run.archive(), run.id(), from, to) {}

StoredEvidence::Coverage StoredEvidence::coverage_by(std::string_view watcher_type) const {
  Coverage cover = Coverage::none;
  for (const Json& watcher : run_.experiment().value("watchers", Json::array())) {
    if (watcher["type"].get<std::string>() != watcher_type) continue;
    const auto is_filter = [](const Json& value) {
      return (value.is_array() && !value.empty()) || (value.is_string() && value != Json(""));
    };
    // Its type is one such value.
    const bool whole = std::ranges::count_if(watcher, is_filter) == 1 && watcher["every"] == 1 &&
                       watcher["from"] == 0 && watcher.value("to", never) >= to_;
    cover = std::max(cover, whole ? Coverage::all : Coverage::some);
  }
  return cover;
}

StoredEvidence::Coverage StoredEvidence::coverage_of(Track::Kind kind) const {
  using enum Track::Kind;
  if (kind == message) return coverage_by("messages");
  if (kind == birth || kind == death || kind == role) return coverage_by("population");
  return kind == environment && from_ == to_ ? Coverage::all : Coverage::some;
}

std::vector<Track> StoredEvidence::tracks() const {
  using enum Track::Kind;
  std::vector<Track> all = tracks_.columns();
  for (const Track::Kind kind : {message, birth, death, role, metric}) {
    if (coverage_of(kind) != Coverage::none) all.push_back({kind});
  }
  std::ranges::sort(all);
  return all;
}

bool StoredEvidence::is_complete(const Track& track) const {
  return coverage_of(track.kind) == Coverage::all;
}

Cursor StoredEvidence::read(const Track& track) const {
  std::vector<Cursor> tables;
  for (schema::Rows& rows : tracks_.read(track))
    tables.push_back(cursor_over(std::move(rows), track.kind == Track::Kind::table));
  return tables.size() == 1 ? std::move(tables[0]) : merged(std::move(tables));
}

std::optional<std::vector<ReceivedMessage>> StoredEvidence::received(Address agent,
                                                                     Tick tick) const {
  if (coverage_by("messages") != Coverage::all) return std::nullopt;
  std::vector<ReceivedMessage> messages;
  for (auto rows = schema::messages_received(run_.archive(), run_.id(), tick - 1, agent.id);
       rows.next();) {
    messages.push_back(
        {rows.integer(0), {rows.integer(1)}, std::string(rows.text(2)), std::string(rows.text(3))});
  }
  return messages;
}

bool have_same_watchers(const StoredRun& a, const StoredRun& b) {
  return a.experiment().value("watchers", Json()) == b.experiment().value("watchers", Json());
}

}  // namespace lockstep::detail
