#include <cmath>
#include <lockstep/analysis/comparison/evidence.hpp>
#include <lockstep/values/fields/hashing.hpp>
#include <lockstep/values/input/input.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

// Exact for every integer and every double.
std::optional<long double> number_in(const schema::Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

bool is_within(const Tolerance& bounds, long double a, long double b) {
  const long double gap = std::abs(a - b);
  return a == b ||
         (std::isfinite(gap) &&
          (gap <= bounds.absolute || gap <= bounds.relative * std::max(std::abs(a), std::abs(b))));
}

bool is_within(const Tolerance& bounds, const Json& a, const Json& b) {
  if (a.is_number() && b.is_number())
    return is_within(bounds, a.get<long double>(), b.get<long double>());
  if (!a.is_structured() || a.type() != b.type() || a.size() != b.size()) return a == b;
  for (auto left = a.begin(), right = b.begin(); left != a.end(); ++left, ++right) {
    if (a.is_object() && left.key() != right.key()) return false;
    // A message's receiver is an id, not a quantity.
    const bool is_id = a.is_object() && left.key() == "to";
    if (is_id ? *left != *right : !is_within(bounds, *left, *right)) return false;
  }
  return true;
}

bool is_of_agents(const Track& track, const std::vector<std::string>& keys) {
  using enum Track::Kind;
  if (track.kind == environment) return keys.size() == 1;
  return track.kind != metric && track.kind != table && track.kind != message;
}

struct Reader {
  explicit Reader(Cursor source) : cursor(std::move(source)) { advance(); }
  void advance() { more = cursor(entry); }

  Cursor cursor;
  Entry entry;
  bool more = false;
};

// The entries of two runs at one place. One may be null.
struct Pair {
  Pair(const Reader& left, const Reader& right) {
    if (left.more && (!right.more || left.entry.place() <= right.entry.place())) a = &left.entry;
    if (right.more && (!left.more || right.entry.place() <= left.entry.place())) b = &right.entry;
  }

  [[nodiscard]] bool is_whole() const { return a != nullptr && b != nullptr; }
  [[nodiscard]] const Entry& either() const { return a != nullptr ? *a : *b; }

  void describe_in(Finding& finding) const {
    finding.entry = either();
    if (a != nullptr) finding.a = a->value;
    if (b != nullptr) finding.b = b->value;
  }

  const Entry* a = nullptr;
  const Entry* b = nullptr;
};

// Goes no further than `last`, or the tick of the first difference.
std::optional<Finding> walk(Reader a, Reader b, Finding finding, bool complete, Tick last,
                            const Tolerance& tolerance, Findings& findings) {
  const bool of_agents = is_of_agents(finding.track, finding.keys);
  std::optional<Tick> last_within;
  const auto compare = [&](const Pair& pair) {
    ++findings.values_compared;
    if (of_agents) findings.agents_compared.insert(pair.either().key[0]);
    if (pair.is_whole() && Tolerance().accepts(pair.a->value, pair.b->value)) return;
    if (pair.is_whole() && tolerance.accepts(pair.a->value, pair.b->value)) {
      last_within = pair.a->tick;
      return;
    }
    if (of_agents) findings.agents_differing.insert(pair.either().key[0]);
    if (finding.differing++ == 0) pair.describe_in(finding);
    last = finding.entry.tick;
  };
  while (complete ? a.more || b.more : a.more && b.more) {
    const Pair pair(a, b);
    if (pair.either().tick > last) break;
    if (complete || pair.is_whole()) compare(pair);
    if (pair.a != nullptr) a.advance();
    if (pair.b != nullptr) b.advance();
  }
  if (last_within) findings.last_within[finding.track] = *last_within;
  return finding.differing > 0 ? std::optional(std::move(finding)) : std::nullopt;
}

}  // namespace

bool Tolerance::accepts(const schema::Value& a, const schema::Value& b) const {
  const auto* real_a = std::get_if<double>(&a);
  const auto* real_b = std::get_if<double>(&b);
  if (real_a != nullptr && real_b != nullptr ? word_of(*real_a) == word_of(*real_b) : a == b)
    return true;
  if (absolute == 0 && relative == 0) return false;
  if (number_in(a) && number_in(b)) return is_within(*this, *number_in(a), *number_in(b));
  const auto* text_a = std::get_if<std::string>(&a);
  const auto* text_b = std::get_if<std::string>(&b);
  if (text_a == nullptr || text_b == nullptr) return false;
  const Json json_a = Json::parse(*text_a, nullptr, false);
  return json_a.is_structured() && is_within(*this, json_a, Json::parse(*text_b, nullptr, false));
}

std::optional<Address> Finding::agent() const {
  if (track.kind == Track::Kind::message) return Address{entry.key[1]};
  return is_of_agents(track, keys) ? std::optional(Address{entry.key[0]}) : std::nullopt;
}

bool is_state(const Track& track) {
  return track.kind == Track::Kind::field || track.kind == Track::Kind::environment;
}

bool concerns(const Track& track, const std::vector<std::string>& parts) {
  using enum Track::Kind;
  static const std::multimap<Track::Kind, std::string_view> starts{
      {message, "message:"},   {message, "event:signals"}, {birth, "event:births"},
      {death, "event:deaths"}, {role, "event:roles"},      {metric, "event:metrics"}};
  return is_state(track) || std::ranges::any_of(starts, [&](const auto& start) {
           return start.first == track.kind && std::ranges::any_of(parts, [&](const auto& part) {
                    return part.starts_with(start.second);
                  });
         });
}

bool shows(const Track& track, const std::string& part) {
  if (track.kind == Track::Kind::field) return part.ends_with('.' + track.column);
  if (track.kind == Track::Kind::table) return part == "event:" + track.source;
  return is_state(track) ? part == "environment:" + track.source : concerns(track, {part});
}

Findings find_differences(const Evidence& a, const Evidence& b, const SearchOptions& options) {
  std::vector<Track> shared;
  std::ranges::set_intersection(a.tracks(), b.tracks(), std::back_inserter(shared));
  Findings findings;
  Tick earliest = never;
  for (const Track& track : shared) {
    const bool complete = options.same_watchers || (a.is_complete(track) && b.is_complete(track));
    // Without keys, rows can only be paired if both runs have all of them.
    if (!options.wanted(track) || (track.kind == Track::Kind::table && !complete)) continue;
    Finding blank{.track = track, .entry = {}, .a = {}, .b = {}};
    if (track.kind == Track::Kind::environment) blank.keys = a.keys(track);
    auto finding = walk(Reader(a.read(track)), Reader(b.read(track)), std::move(blank), complete,
                        earliest, options.tolerance, findings);
    if (!finding) continue;
    if (std::exchange(earliest, finding->entry.tick) > finding->entry.tick) findings.first.clear();
    findings.first.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace lockstep::detail
