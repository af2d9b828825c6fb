#include <fmt/format.h>

#include <lockstep/analysis/statistics/group_comparison.hpp>
#include <lockstep/analysis/statistics/metric_values.hpp>

namespace lockstep::detail {
namespace {

void require_apart(const Side& a, const Side& b) {
  if (a.is_outside() || b.is_outside() ||
      !std::filesystem::equivalent(a.group->location.file, b.group->location.file))
    return;
  for (const auto& [seed, run] : a.finished) {
    if (b.finished.contains(seed) && b.finished.at(seed) == run)
      throw InputError(
          fmt::format("run {} is in both groups{}", run,
                      a.group->arms[0].build == b.group->arms[0].build
                          ? ""
                          : ", since it was reused; sweep the new build into a file of its own"));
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

Json watchers_of(const Side& side) {
  return Json::parse(side.group->archive.experiment(side.finished.begin()->second))
      .value("watchers", Json());
}

// Empty if both sides have taken the metric alike.
std::string other_measure(const std::string& name, const Side& a, const Side& b) {
  if (!a.measures.contains(name) || !b.measures.contains(name)) return "";
  const Measure& left = a.measures.at(name);
  const Measure& right = b.measures.at(name);
  const auto point = [](Tick until) {
    return until == never ? "the end" : fmt::format("tick {}", until);
  };
  if (left.until != right.until) {
    return fmt::format("A took it at {}, and B at {}; --tick compares one tick", point(left.until),
                       point(right.until));
  }
  // Format 1 does not say which watcher took a metric.
  const bool is_unknown = left.watcher.empty() || right.watcher.empty();
  const bool is_alike =
      left.watcher == right.watcher || (is_unknown && watchers_of(a) == watchers_of(b));
  return is_alike ? "" : "the sides took it with different watchers";
}

MetricTest test_of(const std::string& name, const Side& a, const Side& b) {
  MetricTest test{.name = name, .doubt = other_measure(name, a, b)};
  if (!test.doubt.empty()) return test;
  for (std::size_t index = 0; const Side* side : {&a, &b}) {
    if (side->metrics.contains(name)) {
      test.values.at(index) = side->metrics.at(name);
    } else {
      test.doubt = fmt::format("{} does not have it", index == 0 ? 'A' : 'B');
    }
    test.lacking.at(index) = side->finished.size() - test.values.at(index).size();
    ++index;
  }
  return test;
}

void refuse_text_for(const std::string& metric, const Side& side) {
  if (side.text_columns.contains(metric))
    throw InputError(side.name + ": " + side.text_columns.at(metric));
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
    for (const Side* side : {&a, &b}) refuse_text_for(name, *side);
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

}  // namespace lockstep::detail
