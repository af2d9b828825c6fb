#include <fmt/format.h>

#include <lockstep/analysis/comparison/explanation.hpp>
#include <lockstep/analysis/comparison/rerun.hpp>
#include <lockstep/analysis/comparison/stored_evidence.hpp>
#include <lockstep/experiments/processes/crash_guard.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/experiments/running/crash_site.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

using Reason = Divergence::Reason;
using Source = Explanation::Source;

constexpr std::array<Tick, 4> spread_after{1, 3, 10, 100};

// A run that an embedding program recorded has no command line, and may have inputs that are not
// stored.
bool is_made_by(const StoredRun& run, const std::string& build_id, const std::string& libraries) {
  return !build_id.empty() && run.text("build_id") == build_id &&
         run.text("libraries") == libraries && run.text("earlier_builds").empty() &&
         run.integer("reproducible") == 1 && !run.text("command_line").empty();
}

void note_spread(Tick tick, const Findings& findings, Explanation& explanation) {
  if (findings.agents_compared.empty()) return;
  explanation.spread.push_back(
      {tick, findings.agents_differing.size(), findings.agents_compared.size()});
}

std::string how_to_record_all(const StoredRun& run, const std::string& db) {
  if (run.text("command_line").empty())
    return run.name() + ": with Recording's fingerprint_every = 1";
  const std::string options = "--no-watch --fingerprint-every 1 --db";
  if (!run.text("libraries").empty()) {
    return fmt::format("PROGRAM replay {} {} {}  # build {:.8}", shell_line({run.name()}), options,
                       shell_line({db}), run.text("build_id"));
  }
  // A program that wrote format 1 cannot open this file any more.
  return fmt::format(
      "sqlite3 {0} 'SELECT experiment FROM runs WHERE id = {1}' > proof-{1}.json && "
      "PROGRAM run proof-{1}.json {2} proof-{1}.db  # build {3:.8}",
      shell_line({run.file()}), run.id(), options, run.text("build_id"));
}

class Explainer {
 public:
  Explainer(const StoredRun& a, const StoredRun& b, Comparison& comparison, const Catalog& catalog,
            double patience)
      : a_(a),
        b_(b),
        comparison_(comparison),
        catalog_(catalog),
        deadline_(Rerun::Clock::now() + std::chrono::milliseconds(std::llround(patience * 1e3))) {}

  Explanation explain() {
    Explanation explanation = investigate();
    if (divergence() && divergence()->reason == Reason::unknown)
      explanation.unseen.push_back(
          fmt::format("A run has no fingerprint at tick {}.", divergence()->tick));
    if (!divergence()) judge_gaps(explanation);
    if (!divergence()) compare_final_metrics(explanation);
    return explanation;
  }

 private:
  Explanation investigate() {
    if (end_ < 0) return {};
    // With other code or inputs, the runs can differ between two digests and then agree again.
    const bool may_hide = comparison_.has_gaps && !(same_inputs_ && same_code_);
    const bool unchecked_end =
        divergence() && divergence()->reason != Reason::digest && comparison_.last_shared < end_;
    if (!digests_differ() && !may_hide && !unchecked_end) return {};

    std::optional<Explanation> recorded;
    if (digests_differ() && !comparison_.has_gaps) {
      recorded = from_record();
      if (recorded->unseen.empty()) return *recorded;
    }
    try {
      if (!digests_differ() && !same_code_ && same_inputs_)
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

  void judge_gaps(Explanation& explanation) {
    if (!comparison_.has_gaps) return;
    comparison_.proof = Proof::same_code_and_inputs;
    if (same_inputs_ && same_code_) return;
    divergence() = {Reason::unknown, end_};
    explanation.unseen.emplace_back(
        "The digests that both runs kept agree, but a difference may have come and gone between "
        "them. For proof, record each again with the build that made it, and compare those two:");
    for (const StoredRun* run : {&a_, &b_})
      explanation.unseen.push_back("  " + how_to_record_all(*run, a_.file()));
  }

  // A metric that the model reports after its last tick is in no digest.
  void compare_final_metrics(Explanation& explanation) {
    if (!a_.text("command_line").empty() || !have_same_watchers(a_, b_)) return;
    const Findings findings = find_differences(
        StoredEvidence(a_, end_, end_), StoredEvidence(b_, end_, end_),
        {.same_watchers = true,
         .wanted = [](const Track& track) { return track.kind == Track::Kind::metric; }});
    if (findings.first.empty()) return;
    divergence() = {Reason::values, end_, end_ - 1};
    explanation.findings = findings.first;
    explanation.source = Source::record;
  }

  std::optional<Divergence>& divergence() { return comparison_.divergence; }
  bool digests_differ() { return divergence() && divergence()->reason == Reason::digest; }
  Tick last_in_doubt() { return digests_differ() ? divergence()->tick : end_; }

  // Reruns both runs, and compares their digests at every tick.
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
    if (const auto crash = CrashGuard::inherited())
      throw std::runtime_error(place_of_death(crash->tick) + crash->cause);
    Explanation explanation;
    explanation.source = Source::rerun;
    if (comparison_.has_gaps) {
      const std::optional<Divergence> found = search_by_rerun();
      // A rerun that finds no difference does not refute the stored digests: other code may have
      // made them.
      if (digests_differ() && (!found || found->reason != Reason::digest))
        throw std::runtime_error("this program does not reproduce the difference");
      const schema::Provenance own = provenance({});
      if (!found && !(same_code_ && is_made_by(a_, own.build_id, own.libraries)))
        throw std::runtime_error("the runs were not both made by this build");
      divergence() = found;
      comparison_.has_gaps = false;
      comparison_.proof = Proof::rerun;
    }
    if (!digests_differ()) return explanation;

    const Tick tick = divergence()->tick;
    Rerun a(a_, catalog_, deadline_, tick == 0);
    Rerun b(b_, catalog_, deadline_, tick == 0);
    for (Rerun* run : {&a, &b}) run->collect_step_to(tick);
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
    const Findings findings = find_differences(StoredEvidence(a_, from, to),
                                               StoredEvidence(b_, from, to), {.wanted = is_state});
    if (findings.first.empty()) return;
    divergence() = {Reason::values, findings.first.front().entry.tick, from - 1};
  }

  Explanation from_record() {
    if (!divergence() || (!digests_differ() && divergence()->reason != Reason::values)) return {};
    const Tick tick = divergence()->tick;
    Explanation explanation;
    const StoredEvidence a(a_, tick, tick);
    const StoredEvidence b(b_, tick, tick);
    const Findings state = find_differences(a, b, {.wanted = is_state});
    explanation.findings = state.first;
    note_spread(tick, state, explanation);
    // An event carries the clock at which it happened, which is mostly that before the digest's.
    const Tick from = divergence()->exact() ? tick - 1 : divergence()->last_same;
    const Findings events =
        find_differences(StoredEvidence(a_, from, tick), StoredEvidence(b_, from, tick),
                         {.wanted = [&](const Track& track) {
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
           std::ranges::any_of(findings,
                               [&](const Finding& finding) { return shows(finding.track, part); });
  }

  void note_recorded_spread(Tick tick, Explanation& explanation) {
    Tick seen = tick;
    for (const Tick later : spread_after) {
      if (later > end_ - tick) break;
      const std::optional<Tick> next =
          schema::next_sample(a_.archive(), a_.id(), std::max(tick + later, seen + 1));
      if (!next) break;
      seen = *next;
      note_spread(seen,
                  find_differences(StoredEvidence(a_, seen, seen), StoredEvidence(b_, seen, seen),
                                   {.wanted = is_state}),
                  explanation);
    }
  }

  const StoredRun& a_;
  const StoredRun& b_;
  Comparison& comparison_;
  const Catalog& catalog_;
  Rerun::Clock::time_point deadline_;
  Tick end_ = std::min(a_.last_tick(), b_.last_tick());
  bool same_inputs_ = comparison_.params.empty() &&
                      std::ranges::all_of(comparison_.inputs, [](const Difference& input) {
                        return input.name == "ticks";
                      });
  bool same_code_ = is_made_by(a_, b_.text("build_id"), b_.text("libraries")) &&
                    is_made_by(b_, a_.text("build_id"), a_.text("libraries"));
};

}  // namespace

void note_received(const Evidence& a, const Evidence& b, Tick tick, Explanation& explanation) {
  if (explanation.findings.empty()) return;
  if (const std::optional<Address> agent = explanation.findings.front().agent()) {
    explanation.received = {a.received(*agent, tick), b.received(*agent, tick)};
  }
}

Explanation explain(const StoredRun& a, const StoredRun& b, Comparison& comparison,
                    const Catalog& catalog, double patience) {
  return Explainer(a, b, comparison, catalog, patience).explain();
}

}  // namespace lockstep::detail
