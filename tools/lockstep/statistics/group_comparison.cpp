#include <fmt/format.h>

#include <lockstep/statistics/group_comparison.hpp>
#include <lockstep/statistics/metric_values.hpp>

namespace lockstep {
namespace {

void require_apart(const Side& a, const Side& b) {
  if (a.is_outside() || b.is_outside() ||
      !std::filesystem::equivalent(a.group->location.file, b.group->location.file))
    return;
  for (const auto& [seed, run] : a.finished) {
    if (b.finished.contains(seed) && b.finished.at(seed) == run)
      throw InputError(fmt::format("run {} is in both groups", run));
  }
}

// Margins for single metrics choose those metrics, unless others are asked for.
std::vector<std::string> chosen_patterns(const GroupComparison::Question& question,
                                         const std::vector<std::string>& names) {
  std::vector<std::string> patterns = question.metrics;
  for (const auto& [pattern, margin] : question.margins) {
    if (pattern != "*" || question.metrics.empty()) patterns.push_back(pattern);
  }
  for (const std::string& pattern : patterns) {
    const auto is_chosen = [&](const std::string& name) { return fits(name, {pattern}); };
    if (pattern != "*" && !names.empty() && std::ranges::none_of(names, is_chosen))
      throw InputError(unknown_name("metric", pattern, names));
  }
  return patterns;
}

MetricTest test_of(const std::string& name, const Side& a, const Side& b) {
  MetricTest test{name};
  std::array<std::string, 2> points;
  for (std::size_t index = 0; const Side* side : {&a, &b}) {
    if (side->metrics.contains(name)) {
      test.values.at(index) = side->metrics.at(name);
    } else {
      test.doubt = fmt::format("{} does not have it", index == 0 ? 'A' : 'B');
    }
    // Outside numbers may simply be fewer.
    if (!a.is_outside() && !b.is_outside())
      test.lacking.at(index) = side->finished.size() - test.values.at(index).size();
    points.at(index++) =
        side->until.contains(name) ? fmt::format("tick {}", side->until.at(name)) : "the end";
  }
  if (test.doubt.empty() && points[0] != points[1] && !a.is_outside() && !b.is_outside()) {
    test.doubt =
        fmt::format("A took it at {}, and B at {}; --tick compares one tick", points[0], points[1]);
    test.values = {};
  }
  return test;
}

}  // namespace

GroupComparison::GroupComparison(const Side& a, const Side& b, const Question& question)
    : a(a), b(b), alpha(question.alpha) {
  require_apart(a, b);
  std::vector<std::string> names;
  std::ranges::set_union(a.metrics | std::views::keys, b.metrics | std::views::keys,
                         std::back_inserter(names));
  const std::vector<std::string> patterns = chosen_patterns(question, names);
  for (const std::string& name : names) {
    if (!patterns.empty() && !fits(name, patterns)) continue;
    const bool is_named = std::ranges::count(patterns, name) > 0;
    const auto lacks_it = [&](const Side& side) { return !side.metrics.contains(name); };
    // A file of outside numbers is not expected to have all that Lockstep records.
    const bool is_excused = (a.is_outside() && lacks_it(a)) || (b.is_outside() && lacks_it(b));
    if (is_excused && !is_named) continue;
    if (patterns.empty() && (lacks_it(a) || lacks_it(b))) {
      one_sided.push_back(name);
      continue;
    }
    MetricTest test = test_of(name, a, b);
    if (test.values[0].empty() && test.values[1].empty() && test.doubt.empty() && !is_named)
      continue;
    for (const auto& [pattern, margin] : question.margins) {
      if (fits(name, {pattern})) test.margin = margin;
    }
    tests.push_back(std::move(test));
  }
  verdict = std::max(test_metrics(tests, paired, alpha), judge_absent_runs(a, b));
}

}  // namespace lockstep
