#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <lockstep/analysis/statistics/metric_values.hpp>
#include <lockstep/analysis/statistics/outside_numbers.hpp>
#include <lockstep/analysis/statistics/side.hpp>

namespace lockstep::detail {

Side::Side(const std::string& name, const std::string& default_file, std::optional<Tick> tick)
    : name(name) {
  const bool is_table = name.find('=') == std::string::npos &&
                        (boost::iends_with(name, ".csv") || boost::iends_with(name, ".tsv"));
  if (is_table) {
    read_table(tick);
    return;
  }
  group.emplace(name, default_file, RunGroup::Choice()).unite();
  read_runs(tick);
}

void Side::read_runs(std::optional<Tick> tick) {
  const Arm& arm = group->arms.front();
  tally = arm.tally();
  const auto has_seed = [&](std::int64_t seed) {
    return std::ranges::binary_search(arm.runs, seed, {}, &PooledRun::seed);
  };
  repeats = std::ranges::count_if(group->seeds_of_single_runs, has_seed);
  for (const auto of_seed : arm.by_seed()) {
    const PooledRun& run = of_seed.front();
    repeats += std::ranges::count_if(of_seed.subspan(1), &PooledRun::has_finished);
    if (run.has_finished()) finished[run.seed] = run.id;
    if (!run.has_failed()) continue;
    const StoredRun stored({group->location.file, std::to_string(run.id)}, group->archive);
    failures[run.seed] = {run.id, stored.text("status"), stored.text("error")};
  }
  MetricChoice all([](const std::string& /*metric*/) { return true; });
  for (const auto& [metric, taken] : metric_values(group->archive, arm, all, tick)) {
    BySeed& values = metrics[metric];
    for (std::size_t index = 0; const double value : taken.values) {
      if (!std::isnan(value)) values.emplace_hint(values.end(), taken.seeds[index], value);
      ++index;
    }
    measures[metric] = taken.measure;
  }
}

void Side::read_table(std::optional<Tick> tick) {
  const std::string text = read_whole_file(name, InputFiles::most_mebibytes);
  OutsideNumbers numbers = in_context(name, [&] { return OutsideNumbers(text, tick); });
  metrics = std::move(numbers.metrics);
  text_columns = std::move(numbers.text_columns);
  for (; tally.finished < numbers.runs; ++tally.finished) finished[tally.finished] = 0;
}

bool seeds_pair(const Side& a, const Side& b) {
  if (a.is_outside() || b.is_outside()) return false;
  const auto shared = std::ranges::count_if(
      a.finished, [&](const auto& run) { return b.finished.contains(run.first); });
  return 2 * static_cast<std::size_t>(shared) > std::min(a.finished.size(), b.finished.size());
}

Verdict judge_absent_runs(const Side& a, const Side& b) {
  Verdict worst =
      a.tally.missing + b.tally.missing > 0 ? Verdict::cannot_tell : Verdict::equivalent;
  for (const auto& [one, other] : {std::pair{&a, &b}, {&b, &a}}) {
    for (const auto& [seed, failure] : one->failures) {
      if (other->failures.contains(seed)) continue;
      const bool is_shown = !other->is_outside() && other->finished.contains(seed);
      worst = std::max(worst, is_shown ? Verdict::different : Verdict::cannot_tell);
    }
  }
  return worst;
}

}  // namespace lockstep::detail
