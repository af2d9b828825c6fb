// `compare --groups`: tests whether two sets of runs differ beyond noise.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/commands/commands.hpp>
#include <lockstep/comparison/comparison.hpp>
#include <lockstep/runs/run_group.hpp>
#include <lockstep/statistics/group_test.hpp>

namespace lockstep {
namespace {

struct Side {
  Side(const std::string& spelling, const Arguments& arguments)
      : spelling(spelling), name(spelling, arguments.db()), group(name, spelling) {
    const std::optional<Tick> tick = option_value<Tick>(arguments, "tick", Tick{0}, never);
    for (const auto& [seed, run] : group.runs) {
      for (const auto& [metric, value] :
           tick ? name.archive().metrics_at(run, *tick) : name.archive().final_metrics(run)) {
        BySeed& values = metrics[metric];
        if (!std::isnan(number_of(value))) values[seed] = number_of(value);
      }
    }
  }

  std::string spelling;
  GroupName name;
  RunGroup group;
  std::map<std::string, BySeed> metrics;
};

// Pairing leaves out the seeds that only one side has, so they must be few.
bool seeds_pair(const Side& a, const Side& b) {
  const auto shared = std::ranges::count_if(
      a.group.runs, [&](const auto& run) { return b.group.runs.contains(run.first); });
  return 2 * static_cast<std::size_t>(shared) > std::min(a.group.runs.size(), b.group.runs.size());
}

void require_apart(const Side& a, const Side& b) {
  if (!std::filesystem::equivalent(a.name.file(), b.name.file())) return;
  for (const auto& [seed, run] : a.group.runs) {
    if (b.group.runs.contains(seed) && b.group.runs.at(seed) == run)
      throw InputError(fmt::format("run {} is in both groups", run));
  }
}

// Margins for single metrics choose those metrics, unless others are asked for.
std::vector<MetricTest> choose_tests(const Side& a, const Side& b, const Arguments& arguments) {
  std::vector<std::pair<std::string, Margin>> margins;
  for (const std::string& text : arguments.values("margin")) {
    const std::size_t equals = text.rfind('=');
    const bool named = equals != std::string::npos;
    margins.emplace(named ? margins.end() : margins.begin(), named ? text.substr(0, equals) : "*",
                    margin_from_text(named ? text.substr(equals + 1) : text, "--margin"));
  }
  std::vector<std::string> patterns = arguments.values("metric");
  std::vector<std::string> names;
  for (const auto& [name, values] : a.metrics) {
    if (b.metrics.contains(name)) names.push_back(name);
  }
  for (const auto& [pattern, margin] : margins) {
    if (pattern != "*" || !arguments.has("metric")) patterns.push_back(pattern);
  }
  for (const std::string& pattern : patterns) {
    if (pattern == "*" ||
        std::ranges::any_of(names, [&](const std::string& name) { return fits(name, {pattern}); }))
      continue;
    throw InputError("in both groups, " + unknown_name("metric", pattern, names));
  }

  std::vector<MetricTest> tests;
  for (const std::string& name : names) {
    const bool has_values = !a.metrics.at(name).empty() || !b.metrics.at(name).empty();
    if (!(patterns.empty() || fits(name, patterns)) ||
        (!has_values && std::ranges::count(patterns, name) == 0))
      continue;
    MetricTest& test =
        tests.emplace_back(MetricTest{name, {a.metrics.at(name), b.metrics.at(name)}});
    for (const auto& [pattern, margin] : margins) {
      if (fits(name, {pattern})) test.margin = margin;
    }
  }
  return tests;
}

Report differing_conditions(const Side& a, const Side& b) {
  Report all = Report::object();
  for (const std::string& key :
       differing_keys(a.group.conditions.dump(), b.group.conditions.dump())) {
    all[key] = {{"a", a.group.conditions.value(key, Json())},
                {"b", b.group.conditions.value(key, Json())}};
  }
  return all;
}

void print_as_json(const Side& a, const Side& b, const std::vector<MetricTest>& tests,
                   Verdict verdict, bool paired) {
  const auto describe = [](const Side& side) {
    return Report{{"group", side.spelling},
                  {"runs", side.group.runs.size()},
                  {"repeated_seeds", side.group.repeats}};
  };
  Report result{{"verdict", name_of(verdict)},
                {"paired", paired},
                {"a", describe(a)},
                {"b", describe(b)},
                {"params", differing_conditions(a, b)},
                {"metrics", Report::array()}};
  for (const MetricTest& test : tests) {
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
    result["metrics"].push_back(entry);
  }
  print_json(result);
}

void print(const Side& a, const Side& b, const std::vector<MetricTest>& tests, Verdict verdict,
           bool paired, double alpha) {
  std::cout << fmt::format("{}, by {}\n", name_of(verdict),
                           paired ? "t tests paired by seed" : "Welch's t tests");
  if (std::min(a.group.runs.size(), b.group.runs.size()) < fewest_runs) {
    std::cout << fmt::format("It takes {} runs a group to say that they agree.\n", fewest_runs);
  }
  const auto lacks_runs = [&](const MetricTest& test) {
    return test.values[0].size() < a.group.runs.size() ||
           test.values[1].size() < b.group.runs.size();
  };
  if (std::ranges::any_of(tests, lacks_runs)) {
    std::cout << "Runs that lack a value, as by halting early, are left out: n counts the rest.\n";
  }
  if (tests.empty()) std::cout << "The groups have no metric in common.\n";
  Lines lines{{"", "A: " + a.spelling, "B: " + b.spelling}};
  const auto runs = [](const RunGroup& group) {
    return fmt::format("{}{}", group.runs.size(),
                       group.repeats == 0
                           ? ""
                           : fmt::format(" (and {} of repeated seeds, left out)", group.repeats));
  };
  lines.push_back({"finished runs", runs(a.group), runs(b.group)});
  const Report conditions = differing_conditions(a, b);
  for (const auto& [name, values] : conditions.items()) {
    lines.push_back({name, fmt::format("{:.60}", to_text(values["a"])),
                     fmt::format("{:.60}", to_text(values["b"]))});
  }
  std::cout << aligned(lines, "  ") << '\n';

  const auto shown = [](double value, int digits = 5) {
    return std::isnan(value) ? "" : fmt::format("{:.{}g}", value, digits);
  };
  lines = {{"metric", "n", "mean A", "mean B", "B - A",
            fmt::format("{:.6g}% interval", 100 * (1 - alpha)), "effect", "p", "p (Holm)", ""}};
  for (const MetricTest& test : tests) {
    lines.push_back(
        {printable(test.name),
         fmt::format("{}", fmt::join(std::span(test.counts).first(paired ? 1 : 2), ", ")),
         shown(test.means[0]), shown(test.means[1]), shown(test.difference),
         std::isnan(test.low) ? "" : shown(test.low, 4) + " to " + shown(test.high, 4),
         shown(test.effect, 3), shown(test.p, 2), shown(test.corrected_p, 2),
         std::string(name_of(test.verdict))});
  }
  std::cout << aligned(lines, "  ");
}

}  // namespace

int compare_groups(const Arguments& arguments) {
  const double alpha = option_value<double>(arguments, "alpha", 1e-12, 0.5).value_or(0.05);
  const Side a(arguments.operands()[0], arguments);
  const Side b(arguments.operands()[1], arguments);
  require_apart(a, b);
  const bool paired = seeds_pair(a, b);
  std::vector<MetricTest> tests = choose_tests(a, b, arguments);
  const Verdict verdict = test_metrics(tests, paired, alpha);
  arguments.has("json") ? print_as_json(a, b, tests, verdict, paired)
                        : print(a, b, tests, verdict, paired, alpha);
  return verdict < Verdict::cannot_tell ? exit_ok : exit_different;
}

}  // namespace lockstep
