// Shows a comparison of groups, to people and to programs.
#include <fmt/format.h>

#include <lockstep/analysis/comparison/comparison.hpp>
#include <lockstep/analysis/statistics/group_comparison.hpp>

namespace lockstep::detail {
namespace {

Report differing_conditions(const Side& a, const Side& b) {
  Report all = Report::object();
  if (a.is_outside() || b.is_outside()) return all;
  const Json& left = a.group->arms[0].conditions;
  const Json& right = b.group->arms[0].conditions;
  for (const std::string& key : differing_keys(left.dump(), right.dump()))
    all[key] = {{"a", left.value(key, Json())}, {"b", right.value(key, Json())}};
  return all;
}

Report side_as_json(const Side& side) {
  Report facts{
      {"group", side.name}, {"runs", side.tally.finished}, {"repeated_seeds", side.repeats}};
  if (side.is_outside()) return facts;
  facts.update({{"build_id", side.group->arms[0].build},
                {"failed", side.tally.failed},
                {"crashed", side.tally.crashed},
                {"missing", side.tally.missing},
                {"failures", Report::array()},
                {"left_out", Report::array()}});
  for (const auto& [seed, failure] : side.failures) {
    facts["failures"].push_back({{"run", failure.run},
                                 {"seed", seed},
                                 {"status", failure.status},
                                 {"error", failure.error}});
  }
  for (const auto& [build, runs] : side.group->left_out)
    facts["left_out"].push_back({{"build_id", build}, {"runs", runs}});
  return facts;
}

std::string notes_on_side(const Side& side, const Side& other, char letter) {
  constexpr std::size_t most_shown = 3;
  if (side.is_outside()) return "";
  std::string text;
  std::size_t own = 0;
  for (const auto& [seed, failure] : side.failures) {
    if (other.failures.contains(seed) || ++own > most_shown) continue;
    text += fmt::format("  run {} {}, seed {}: {}\n", failure.run, failure.status, seed,
                        printable(failure.error));
  }
  if (own > 0)
    text.insert(0, fmt::format("{} has {} failures that the other lacks:\n", letter, own));
  if (own > most_shown) text += fmt::format("  and {} more\n", own - most_shown);
  if (side.tally.missing > 0) {
    text += fmt::format(
        "{} lacks {} runs. `resume` finishes them, or the sweep that planned them, with its own "
        "--seed.\n",
        letter, side.tally.missing);
  }
  for (const std::string& note : side.group->notes()) text += fmt::format("{}: {}\n", letter, note);
  return text;
}

std::string notes_on(const GroupComparison& comparison) {
  const Side& a = comparison.a;
  const Side& b = comparison.b;
  std::string text = notes_on_side(a, b, 'A') + notes_on_side(b, a, 'B');
  if (std::min(a.finished.size(), b.finished.size()) < fewest_runs)
    text += fmt::format("It takes {} runs a group to say that they agree.\n", fewest_runs);
  const auto is_short = [&](const MetricTest& test) {
    return test.doubt.empty() &&
           test.counts[0] + test.counts[1] < a.finished.size() + b.finished.size();
  };
  if (std::ranges::any_of(comparison.tests, is_short)) {
    text += fmt::format("Runs without a value{} are left out: n counts the rest.\n",
                        comparison.paired ? ", or without a partner of their seed," : "");
  }
  if (comparison.tests.empty()) text += "The groups have no metric in common.\n";
  if (!comparison.one_sided.empty() && !a.finished.empty() && !b.finished.empty()) {
    text += fmt::format("Not tested, as only one side has them: {:.500}.\n",
                        printable(fmt::format("{}", fmt::join(comparison.one_sided, ", "))));
  }
  for (const MetricTest& test : comparison.tests) {
    if (!test.doubt.empty()) text += fmt::format("{}: {}.\n", printable(test.name), test.doubt);
  }
  return text;
}

std::string table_of_sides(const Side& a, const Side& b) {
  Lines lines{{"", "A: " + a.name, "B: " + b.name}};
  const auto finished = [](const Side& side) {
    return fmt::format(
        "{}{}", side.tally.finished,
        side.repeats == 0 ? "" : fmt::format(" (and {} of repeated seeds)", side.repeats));
  };
  const auto build = [](const Side& side) {
    return side.is_outside() ? "" : short_build(side.group->arms[0].build);
  };
  lines.push_back({"finished runs", finished(a), finished(b)});
  if (!(a.tally.shortfall() + b.tally.shortfall()).empty())
    lines.push_back({"other runs", a.tally.shortfall(), b.tally.shortfall()});
  if (build(a) != build(b)) lines.push_back({"build", build(a), build(b)});
  const Report conditions = differing_conditions(a, b);
  for (const auto& [name, values] : conditions.items()) {
    lines.push_back({name, fmt::format("{:.60}", to_text(values["a"])),
                     fmt::format("{:.60}", to_text(values["b"]))});
  }
  return aligned(lines, "  ");
}

std::string table_of_tests(const GroupComparison& comparison) {
  const auto shown = [](double value, int digits = 5) {
    return std::isnan(value) ? "" : fmt::format("{:.{}g}", value, digits);
  };
  Lines lines{{"metric", "n", "mean A", "mean B", "B - A",
               fmt::format("{:.6g}% interval", 100 * (1 - comparison.alpha)), "effect", "p",
               "p (Holm)", ""}};
  for (const MetricTest& test : comparison.tests) {
    lines.push_back(
        {printable(test.name),
         fmt::format("{}",
                     fmt::join(std::span(test.counts).first(comparison.paired ? 1 : 2), ", ")),
         shown(test.means[0]), shown(test.means[1]), shown(test.difference),
         std::isnan(test.low) ? "" : shown(test.low, 4) + " to " + shown(test.high, 4),
         shown(test.effect, 3), shown(test.p, 2), shown(test.corrected_p, 2),
         std::string(name_of(test.verdict))});
  }
  return aligned(lines, "  ");
}

}  // namespace

Report to_json(const GroupComparison& comparison) {
  Report result{{"verdict", name_of(comparison.verdict)},
                {"paired", comparison.paired},
                {"a", side_as_json(comparison.a)},
                {"b", side_as_json(comparison.b)},
                {"params", differing_conditions(comparison.a, comparison.b)},
                {"metrics", Report::array()},
                {"one_sided", comparison.one_sided}};
  for (const MetricTest& test : comparison.tests) {
    Report entry{{"name", test.name},
                 {"verdict", name_of(test.verdict)},
                 {"n_a", test.counts[0]},
                 {"n_b", test.counts[1]}};
    for (const auto& [key, value] : {std::pair{"mean_a", test.means[0]},
                                     {"mean_b", test.means[1]},
                                     {"difference", test.difference},
                                     {"low", test.low},
                                     {"high", test.high},
                                     {"effect_size", test.effect},
                                     {"p", test.p},
                                     {"p_corrected", test.corrected_p},
                                     {"p_equivalence", test.equivalence_p}}) {
      entry[key] = to_report(value);
    }
    if (!test.doubt.empty()) entry["doubt"] = test.doubt;
    result["metrics"].push_back(entry);
  }
  return result;
}

std::string to_text(const GroupComparison& comparison) {
  const bool by_failures = judge_absent_runs(comparison.a, comparison.b) == Verdict::different;
  return fmt::format("{}, by {}\n{}{}\n{}", name_of(comparison.verdict),
                     by_failures         ? "the runs that fail"
                     : comparison.paired ? "t tests paired by seed"
                                         : "Welch's t tests",
                     notes_on(comparison), table_of_sides(comparison.a, comparison.b),
                     table_of_tests(comparison));
}

}  // namespace lockstep::detail
