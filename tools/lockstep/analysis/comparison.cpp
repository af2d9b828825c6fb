#include <lockstep/analysis/comparison.hpp>
#include <lockstep/model/input.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

std::vector<Difference> differences(const Json& a, const Json& b) {
  Json both = a;
  both.update(b);
  std::vector<Difference> found;
  for (const auto& [key, value] : both.items()) {
    // As text, because the library takes 2^53 + 1 to equal the nearest double.
    const Difference pair{key, a.value(key, Json()).dump(), b.value(key, Json()).dump()};
    if (pair.a != pair.b) found.push_back(pair);
  }
  return found;
}

void compare_inputs(const StoredRun& a, const StoredRun& b, Comparison& comparison) {
  std::array<Json, 2> inputs{Json::parse(a.text("experiment")), Json::parse(b.text("experiment"))};
  comparison.params = differences(inputs[0].value("params", Json::object()),
                                  inputs[1].value("params", Json::object()));
  for (Json& document : inputs) {
    for (const char* key : {"params", "label", "watchers", "fingerprint_every"})
      document.erase(key);
  }
  comparison.inputs = differences(inputs[0], inputs[1]);
}

std::optional<Divergence> diverge(const StoredRun& a, const StoredRun& b, std::int64_t& checked) {
  using enum Divergence::Reason;
  schema::Rows left = a.archive().digests(a.id());
  schema::Rows right = b.archive().digests(b.id());
  Tick last_same = -1;
  for (bool more = left.next() && right.next(); more;) {
    const Tick tick = left.integer(0);
    if (tick != right.integer(0)) {
      more = (tick < right.integer(0) ? left : right).next();
      continue;
    }
    ++checked;
    if (left.text(1) != right.text(1)) {
      Divergence divergence{digest, tick, last_same};
      for (const Difference& part :
           differences(Json::parse(left.text(2)), Json::parse(right.text(2)))) {
        divergence.parts.push_back(part.name);
      }
      return divergence;
    }
    last_same = tick;
    more = left.next() && right.next();
  }

  const Tick end_a = a.integer("ticks").value_or(-1);
  const Tick end_b = b.integer("ticks").value_or(-1);
  if (end_a != end_b) return Divergence{length, std::min(end_a, end_b) + 1, last_same};
  if (last_same != end_a || end_a < 0)
    return Divergence{unknown, std::max<Tick>(end_a, 0), last_same};
  if (a.text("status") != b.text("status") || a.text("error") != b.text("error")) {
    return Divergence{ending, end_a, last_same};
  }
  return std::nullopt;
}

}  // namespace

Comparison compare(const StoredRun& a, const StoredRun& b) {
  Comparison comparison;
  compare_inputs(a, b, comparison);
  comparison.divergence = diverge(a, b, comparison.digests_checked);
  return comparison;
}

}  // namespace lockstep
