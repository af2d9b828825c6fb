#include <lockstep/analysis/comparison/comparison.hpp>
#include <lockstep/values/input/input.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

Json inputs_of(const StoredRun& run) {
  Json document = run.experiment();
  for (const char* key : {"params", "label", "watchers", "fingerprint_every"}) document.erase(key);
  add_files(run.archive(), run.id(), document);
  return document;
}

Json provenance_of(const StoredRun& run) {
  Json facts{{"git_dirty", run.integer("git_dirty") == 1}};
  for (const char* column :
       {"lockstep_version", "git_commit", "build_id", "compiler", "compiler_flags", "host"}) {
    facts[column] = run.text(column);
  }
  if (!run.text("earlier_builds").empty()) {
    for (const Json& earlier : Json::parse(run.text("earlier_builds")))
      facts["earlier_builds"].push_back(earlier["build_id"]);
  }
  if (!run.text("libraries").empty()) facts.update(Json::parse(run.text("libraries")));
  return facts;
}

void compare_digests(const StoredRun& a, const StoredRun& b, Comparison& comparison) {
  schema::Rows left = a.archive().digests(a.id());
  schema::Rows right = b.archive().digests(b.id());
  // Where a run keeps every digest, the ticks without one are those that its clock jumped over.
  const auto keeps_all = [](const StoredRun& run) {
    return run.experiment().value("fingerprint_every", Json()) == 1;
  };
  bool stopped_alike = keeps_all(a) && keeps_all(b);
  for (bool more = left.next() && right.next(); more;) {
    const Tick tick = left.integer(0);
    if (tick != right.integer(0)) {
      stopped_alike = false;
      more = (tick < right.integer(0) ? left : right).next();
      continue;
    }
    if (!comparison.divergence) {
      ++comparison.digests_checked;
      const bool has_histories = left.cell(2).index() != 0 && right.cell(2).index() != 0;
      const bool same_history = has_histories && left.integer(2) == right.integer(2);
      const bool has_gap = !stopped_alike && tick > comparison.last_shared + 1;
      const bool same_digest = left.text(1) == right.text(1);
      // If the digests differ, an event may have differed at any tick since the last shared digest.
      comparison.has_gaps = !(same_history && same_digest) && (comparison.has_gaps || has_gap);
      if (!same_digest || (has_histories && !same_history)) {
        comparison.divergence = {Divergence::Reason::digest, tick, comparison.last_shared,
                                 differing_keys(a.archive().digest_parts(a.id(), tick),
                                                b.archive().digest_parts(b.id(), tick))};
      }
    }
    comparison.last_shared = tick;
    more = left.next() && right.next();
  }
  comparison.last_parts = differing_keys(a.archive().digest_parts(a.id(), comparison.last_shared),
                                         b.archive().digest_parts(b.id(), comparison.last_shared));
}

}  // namespace

std::map<std::string, Tick> differing_parts(const StoredRun& a, const StoredRun& b) {
  std::map<std::string, Tick> parts;
  schema::Rows left = a.archive().digests(a.id());
  schema::Rows right = b.archive().digests(b.id());
  for (bool more = left.next() && right.next(); more;) {
    const Tick tick = left.integer(0);
    if (tick == right.integer(0) && left.text(1) != right.text(1)) {
      for (const std::string& part : differing_keys(a.archive().digest_parts(a.id(), tick),
                                                    b.archive().digest_parts(b.id(), tick)))
        parts[part] = tick;
    }
    more = (tick <= right.integer(0) ? left : right).next();
  }
  return parts;
}

std::optional<Divergence> compare_endings(const StoredRun& a, const StoredRun& b) {
  const Tick end = std::min(a.last_tick(), b.last_tick());
  if (a.last_tick() != b.last_tick()) return Divergence{Divergence::Reason::length, end + 1};
  if (end < 0) return Divergence{Divergence::Reason::unknown};
  if (a.text("status") == b.text("status") && a.text("error") == b.text("error"))
    return std::nullopt;
  return Divergence{Divergence::Reason::ending, end};
}

Comparison compare(const StoredRun& a, const StoredRun& b) {
  Comparison comparison;
  comparison.inputs = differences(inputs_of(a), inputs_of(b));
  comparison.params = differences(a.experiment().value("params", Json::object()),
                                  b.experiment().value("params", Json::object()));
  comparison.provenance = differences(provenance_of(a), provenance_of(b));
  compare_digests(a, b, comparison);
  if (comparison.divergence) return comparison;

  const Tick end = std::min(a.last_tick(), b.last_tick());
  comparison.divergence = compare_endings(a, b);
  if (comparison.last_shared < end) {
    comparison.has_gaps = true;
    if (a.last_tick() == b.last_tick()) comparison.divergence = {Divergence::Reason::unknown, end};
  }
  if (comparison.divergence) comparison.divergence->last_same = comparison.last_shared;
  return comparison;
}

}  // namespace lockstep::detail
