// Compares what two runs recorded within a tolerance, and checks that this covers all that differs.
#include <fmt/format.h>

#include <lockstep/analysis/comparison/explanation.hpp>
#include <lockstep/analysis/comparison/stored_evidence.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

// The digests prove that this part differs. Returns whether the recorded values show a difference
// in it. If the state still differs at the end, the values must show it there; otherwise the
// samples stopped too soon.
bool is_seen(const std::string& part, Tick last_differing, const Findings& findings,
             const StoredRun& a, const StoredRun& b) {
  const Tick end = a.last_tick();
  const auto has_sampled = [&](const StoredRun& run) {
    const std::set<std::string> sampled = run.archive().sampled_parts(run.id());
    return sampled.contains(part) || (sampled.empty() && part.find(':') == std::string::npos);
  };
  return std::ranges::any_of(findings.last_within, [&](const auto& within) {
    const auto& [track, tick] = within;
    if (is_state(track) && last_differing == end && tick < end) return false;
    if (track.kind == Track::Kind::field)
      return (shows(track, part) || part.starts_with("environment:")) && has_sampled(a) &&
             has_sampled(b);
    return shows(track, part) &&
           (track.kind != Track::Kind::message || (StoredEvidence(a, 0, end).is_complete(track) &&
                                                   StoredEvidence(b, 0, end).is_complete(track)));
  });
}

// Empty if all that is known to differ was compared.
std::string doubt_about(const Findings& findings, const StoredRun& a, const StoredRun& b,
                        bool digests_agree) {
  if (findings.values_compared == 0) return "The runs recorded no values in common.";
  if (digests_agree) return "";
  const std::map<std::string, Tick> parts = differing_parts(a, b);
  std::vector<std::string> unseen;
  for (const auto& [part, tick] : parts) {
    if (part != "event:interventions" && !is_seen(part, tick, findings, a, b))
      unseen.push_back(part);
  }
  if (unseen.empty() && (!parts.empty() || !findings.last_within.empty())) return "";
  return fmt::format(
      "The digests differ{}{}, and what both runs recorded does not show by how much. `replay` "
      "each with watchers that record it to the end.",
      unseen.empty() ? "" : " in ", fmt::join(unseen, ", "));
}

}  // namespace

Explanation compare_within(const Tolerance& tolerance, const StoredRun& a, const StoredRun& b,
                           Comparison& comparison) {
  const Tick end = std::min(a.last_tick(), b.last_tick());
  const StoredEvidence left(a, 0, end);
  const StoredEvidence right(b, 0, end);
  const bool same_watchers = have_same_watchers(a, b) && a.last_tick() == b.last_tick();
  const Findings findings = find_differences(left, right, {tolerance, same_watchers});
  Explanation explanation;
  explanation.source = Explanation::Source::record;
  explanation.values_compared = findings.values_compared;
  explanation.findings = findings.first;
  const bool digests_agree = !comparison.divergence;
  comparison.divergence = compare_endings(a, b);
  if (!explanation.findings.empty()) {
    comparison.divergence = {Divergence::Reason::values, explanation.findings.front().entry.tick};
    note_received(left, right, comparison.divergence->tick, explanation);
  } else if (!comparison.divergence) {
    std::string doubt = doubt_about(findings, a, b, digests_agree);
    if (same_watchers && left.tracks() != right.tracks())
      doubt = "A column has values in only one of the runs.";
    if (!doubt.empty()) {
      comparison.divergence = {Divergence::Reason::unknown};
      explanation.unseen.push_back(doubt);
    }
  }
  if (!have_same_watchers(a, b)) {
    explanation.unseen.emplace_back(
        "The runs had different watchers, so only what both recorded was compared.");
  }
  return explanation;
}

}  // namespace lockstep::detail
