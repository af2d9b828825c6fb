#include <fmt/format.h>

#include <lockstep/comparison/explanation.hpp>
#include <lockstep/comparison/record.hpp>
#include <lockstep/comparison/rerun.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

using Reason = Divergence::Reason;
using Source = Explanation::Source;

constexpr std::array<Tick, 4> spread_after{1, 3, 10, 100};

bool is_state(const Track& track) {
  return track.kind == Track::Kind::field || track.kind == Track::Kind::environment;
}

// Whether a difference in the track would show in one of these parts of the digest.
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

bool have_same_watchers(const StoredRun& a, const StoredRun& b) {
  return a.experiment().value("watchers", Json()) == b.experiment().value("watchers", Json());
}

void note_spread(Tick tick, const Findings& findings, Explanation& explanation) {
  if (findings.agents_compared.empty()) return;
  explanation.spread.push_back(
      {tick, findings.agents_differing.size(), findings.agents_compared.size()});
}

void note_received(const Evidence& a, const Evidence& b, Tick tick, Explanation& explanation) {
  if (explanation.findings.empty()) return;
  if (const std::optional<Address> agent = explanation.findings.front().agent()) {
    explanation.received = {a.received(*agent, tick), b.received(*agent, tick)};
  }
}

class Inquest {
 public:
  Inquest(const StoredRun& a, const StoredRun& b, Comparison& comparison, const Catalog& catalog,
          double patience)
      : a_(a),
        b_(b),
        comparison_(comparison),
        catalog_(catalog),
        deadline_(Rerun::Clock::now() + std::chrono::milliseconds(std::llround(patience * 1e3))) {}

  Explanation explain() {
    if (end_ < 0) return {};
    const bool same_inputs = comparison_.params.empty() &&
                             std::ranges::all_of(comparison_.inputs, [](const Difference& input) {
                               return input.name == "ticks";
                             });
    const bool same_code = a_.text("build_id") == b_.text("build_id");
    // A difference can heal between two digests, if there is anything to cause one.
    const bool may_hide = comparison_.has_gaps && (!same_inputs || !same_code);
    const bool unchecked_end =
        divergence() && divergence()->reason != Reason::digest && comparison_.last_shared < end_;
    if (!digests_differ() && !may_hide && !unchecked_end) return {};

    std::optional<Explanation> recorded;
    if (digests_differ() && !comparison_.has_gaps) {
      recorded = from_record();
      if (recorded->unseen.empty()) return *recorded;
    }
    try {
      if (!digests_differ() && !same_code && same_inputs)
        throw std::runtime_error("the runs were made by different code");
      return from_rerun();
    } catch (...) {
      const std::string cause = current_cause();
      if (comparison_.has_gaps) search_record();
      Explanation explanation = recorded ? *recorded : from_record();
      if (!explanation.unseen.empty() || comparison_.has_gaps)
        explanation.unseen.push_back("A rerun cannot show more: " + cause + '.');
      return explanation;
    }
  }

 private:
  std::optional<Divergence>& divergence() { return comparison_.divergence; }
  bool digests_differ() { return divergence() && divergence()->reason == Reason::digest; }
  Tick last_in_doubt() { return digests_differ() ? divergence()->tick : end_; }

  // Compares the digest of every tick, and returns what the runs' own would have shown.
  std::optional<Divergence> search_by_rerun() {
    Rerun a(a_, catalog_, deadline_);
    Rerun b(b_, catalog_, deadline_);
    std::optional<Divergence> found;
    for (const Tick last = last_in_doubt();;) {
      const Tick now = a.sim().now();
      const Digest left = a.sim().digest();
      const Digest right = b.sim().digest();
      if (left.hash != right.hash) {
        found = {Reason::digest, now, now - 1,
                 differing_keys(parts_as_json(left), parts_as_json(right))};
      }
      if (found || now == last) break;
      const Tick next = std::min({a.next_stop(), b.next_stop(), last});
      for (Rerun* run : {&a, &b}) run->run_to(next);
    }
    for (Rerun* run : {&a, &b}) {
      run->run_to(last_in_doubt());
      run->confirm();
    }
    if (!found) found = compare_endings(a_, b_);
    if (found && found->reason != Reason::digest) found->last_same = end_;
    return found;
  }

  Explanation from_rerun() {
    Explanation explanation;
    explanation.source = Source::rerun;
    if (comparison_.has_gaps) {
      divergence() = search_by_rerun();
      comparison_.has_gaps = false;
    }
    if (!digests_differ()) return explanation;

    const Tick tick = divergence()->tick;
    Rerun a(a_, catalog_, deadline_, tick == 0);
    Rerun b(b_, catalog_, deadline_, tick == 0);
    for (Rerun* run : {&a, &b}) run->attend(tick);
    Findings findings = find_differences(
        a, b, {.wanted = [&](const Track& track) { return concerns(track, divergence()->parts); }});
    for (Finding& finding : findings.first) finding.entry.tick = tick;
    explanation.findings = findings.first;
    note_spread(tick, findings, explanation);
    note_received(a, b, tick, explanation);
    if (differing_keys(parts_as_json(a.sim().digest()), parts_as_json(b.sim().digest())) !=
        divergence()->parts) {
      throw std::runtime_error(
          fmt::format("this program does not reproduce the difference at tick {}", tick));
    }
    for (const Tick later : spread_after) {
      if (later > end_ - tick) break;
      for (Rerun* run : {&a, &b}) run->run_to(tick + later);
      note_spread(tick + later, find_differences(a, b, {.wanted = is_state}), explanation);
    }
    for (Rerun* run : {&a, &b}) run->confirm();
    if (explanation.findings.empty())
      explanation.unseen.emplace_back(
          "No field, message, birth, death, role or metric differs at that tick.");
    return explanation;
  }

  // Looks for an earlier difference among the samples that lie between the digests.
  void search_record() {
    const Tick to = last_in_doubt() - (digests_differ() ? 1 : 0);
    const Tick from = digests_differ() ? divergence()->last_same + 1 : 0;
    const Findings findings =
        find_differences(Record(a_, from, to), Record(b_, from, to), {.wanted = is_state});
    if (findings.first.empty()) return;
    divergence() = {Reason::values, findings.first.front().entry.tick, from - 1};
  }

  Explanation from_record() {
    if (!divergence() || (!digests_differ() && divergence()->reason != Reason::values)) return {};
    const Tick tick = divergence()->tick;
    Explanation explanation;
    const Record a(a_, tick, tick);
    const Record b(b_, tick, tick);
    const Findings state = find_differences(a, b, {.wanted = is_state});
    explanation.findings = state.first;
    note_spread(tick, state, explanation);
    // An event carries the clock at which it happened, which is mostly that before the digest's.
    const Tick from = divergence()->exact() ? tick - 1 : divergence()->last_same;
    const Findings events = find_differences(
        Record(a_, from, tick), Record(b_, from, tick), {.wanted = [&](const Track& track) {
          return !is_state(track) && concerns(track, divergence()->parts);
        }});
    std::ranges::copy(events.first, std::back_inserter(explanation.findings));
    note_received(a, b, tick, explanation);
    note_recorded_spread(tick, explanation);

    const auto unexplained = [&](const std::string& part) {
      return !is_explained(part, explanation.findings);
    };
    std::vector<std::string> parts;
    std::ranges::copy_if(divergence()->parts, std::back_inserter(parts), unexplained);
    if (!parts.empty()) {
      explanation.unseen.push_back(
          fmt::format("What both runs recorded at tick {} does not show the difference in {}.",
                      tick, fmt::join(parts, ", ")));
    }
    const bool has_mail = a_.text("fingerprint_parts").find("\"message:") != std::string::npos;
    if (has_mail && !explanation.findings.empty() &&
        !(explanation.received[0] && explanation.received[1])) {
      explanation.unseen.emplace_back(
          "The messages that the agent received were not recorded in both runs.");
    }
    if (!explanation.findings.empty()) explanation.source = Source::record;
    return explanation;
  }

  static bool is_explained(const std::string& part, const std::vector<Finding>& findings) {
    return part == "event:interventions" ||
           std::ranges::any_of(findings, [&](const Finding& finding) {
             const Track& track = finding.track;
             if (track.kind == Track::Kind::field) return part.ends_with('.' + track.column);
             return is_state(track) ? part == "environment:" + track.source
                                    : concerns(track, {part});
           });
  }

  void note_recorded_spread(Tick tick, Explanation& explanation) {
    Tick seen = tick;
    for (const Tick later : spread_after) {
      if (later > end_ - tick) break;
      const std::optional<Tick> next =
          schema::next_sample(a_.archive(), a_.id(), std::max(tick + later, seen + 1));
      if (!next) break;
      seen = *next;
      note_spread(
          seen,
          find_differences(Record(a_, seen, seen), Record(b_, seen, seen), {.wanted = is_state}),
          explanation);
    }
  }

  const StoredRun& a_;
  const StoredRun& b_;
  Comparison& comparison_;
  const Catalog& catalog_;
  Rerun::Clock::time_point deadline_;
  Tick end_ = std::min(a_.last_tick(), b_.last_tick());
};

}  // namespace

Explanation explain(const StoredRun& a, const StoredRun& b, Comparison& comparison,
                    const Catalog& catalog, double patience) {
  return Inquest(a, b, comparison, catalog, patience).explain();
}

Explanation compare_within(const Tolerance& tolerance, const StoredRun& a, const StoredRun& b,
                           Comparison& comparison) {
  const Tick end = std::min(a.last_tick(), b.last_tick());
  const Record left(a, 0, end);
  const Record right(b, 0, end);
  const bool same_watchers = have_same_watchers(a, b) && a.last_tick() == b.last_tick();
  Findings findings = find_differences(left, right, {tolerance, same_watchers});
  Explanation explanation;
  explanation.source = Source::record;
  explanation.values_compared = findings.values_compared;
  explanation.findings = std::move(findings.first);
  const bool digests_agree = !comparison.divergence;
  comparison.divergence = compare_endings(a, b);
  if (!explanation.findings.empty()) {
    comparison.divergence = {Reason::values, explanation.findings.front().entry.tick};
    note_received(left, right, comparison.divergence->tick, explanation);
  } else if (explanation.values_compared == 0 && !comparison.divergence && !digests_agree) {
    comparison.divergence = {Reason::unknown};
    explanation.unseen.emplace_back("The runs recorded no values in common.");
  } else if (same_watchers && left.tracks() != right.tracks() && !comparison.divergence) {
    comparison.divergence = {Reason::unknown};
    explanation.unseen.emplace_back("A column has values in only one of the runs.");
  }
  if (!have_same_watchers(a, b)) {
    explanation.unseen.emplace_back(
        "The runs had different watchers, so only what both recorded was compared.");
  }
  return explanation;
}

}  // namespace lockstep
