#include <fnmatch.h>

#include <boost/algorithm/string/replace.hpp>
#include <lockstep/analysis/statistics/metric_values.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>

namespace lockstep::detail {
namespace {

// One metric as one kind of watcher has taken it.
struct Candidate {
  MetricValues values;
  std::string_view standing{};

  [[nodiscard]] auto rank() const { return std::pair{values.measure.until == never, standing}; }
};

Candidate& candidate_for(std::vector<Candidate>& all, std::string_view watcher, Tick until) {
  for (Candidate& candidate : all) {
    const Measure& measure = candidate.values.measure;
    if (measure.watcher == watcher && measure.until == until) return candidate;
  }
  return all.emplace_back(Candidate{{{std::string(watcher), until}}});
}

ValuesByMetric final_values(const schema::Archive& archive, const Pool& pool,
                            MetricChoice& choice) {
  struct Metric {
    bool is_wanted;
    std::vector<Candidate> candidates{};
  };
  std::map<std::string, Metric> metrics;
  std::vector<const PooledRun*> finished;
  std::vector<std::int64_t> ids;
  for (const PooledRun& run : pool.runs) {
    if (run.has_finished()) ids.push_back(finished.emplace_back(&run)->id);
  }
  // Names come in order, and mostly as in the run before.
  auto next = metrics.end();
  for (schema::Rows& rows = archive.final_values(ids); rows.next(); ++next) {
    const std::string_view name = rows.text(0);
    if (next == metrics.end() || next->first != name)
      next = metrics.try_emplace(std::string(name), choice.wants(name)).first;
    if (!next->second.is_wanted) continue;
    const PooledRun& run = *finished[rows.integer(4)];
    Candidate& candidate = candidate_for(next->second.candidates, rows.text(2),
                                         rows.cell(3).index() == 0 ? never : rows.integer(3));
    candidate.standing = std::max<std::string_view>(candidate.standing, run.standing);
    MetricValues& values = candidate.values;
    if (!values.seeds.empty() && values.seeds.back() == run.seed) continue;
    values.seeds.push_back(run.seed);
    values.runs.push_back(run.id);
    values.values.push_back(number_of(rows.value(1)));
  }
  ValuesByMetric best;
  for (auto& [name, metric] : metrics) {
    if (metric.is_wanted)
      best[name] =
          std::move(std::ranges::max_element(metric.candidates, {}, &Candidate::rank)->values);
  }
  return best;
}

// The run's metrics that were taken by another kind of watcher than the one that counts.
std::set<std::string, std::less<>> taken_otherwise(const schema::Archive& archive, std::int64_t run,
                                                   const ValuesByMetric& finals) {
  std::set<std::string, std::less<>> names;
  for (schema::Rows& rows = archive.final_values({run}); rows.next();) {
    const auto counted = finals.find(rows.text(0));
    if (counted != finals.end() && counted->second.measure.watcher != rows.text(2))
      names.emplace(rows.text(0));
  }
  return names;
}

}  // namespace

bool MetricChoice::wants(std::string_view metric) {
  auto answer = answers_.find(metric);
  if (answer == answers_.end()) answer = answers_.emplace(metric, rule_(std::string(metric))).first;
  return answer->second;
}

std::vector<std::string> MetricChoice::known() const {
  const auto names = answers_ | std::views::keys;
  return {names.begin(), names.end()};
}

ValuesByMetric metric_values(const schema::Archive& archive, const Pool& pool, MetricChoice& choice,
                             std::optional<Tick> tick) {
  if (!tick) return final_values(archive, pool, choice);
  ValuesByMetric finals = final_values(archive, pool, choice);
  ValuesByMetric all;
  for_each_value(archive, pool, choice, *tick, *tick,
                 [&](const std::string& name, Tick /*tick*/, const PooledRun& run, double value) {
                   MetricValues& values = all[name];
                   values.seeds.push_back(run.seed);
                   values.runs.push_back(run.id);
                   values.values.push_back(value);
                 });
  for (auto& [name, values] : all) values.measure.watcher = finals[name].measure.watcher;
  return all;
}

void for_each_value(
    const schema::Archive& archive, const Pool& pool, MetricChoice& choice, Tick from, Tick to,
    const std::function<void(const std::string&, Tick, const PooledRun&, double)>& visit) {
  const ValuesByMetric finals = final_values(archive, pool, choice);
  for (const auto of_seed : pool.by_seed()) {
    // A later value replaces an earlier one, so the run that counts most comes last.
    std::map<std::pair<Tick, std::string>, std::pair<const PooledRun*, double>> values;
    for (const PooledRun& run : of_seed | std::views::reverse) {
      if (!run.has_finished()) continue;
      const auto others = taken_otherwise(archive, run.id, finals);
      for (schema::Rows& rows = archive.metrics_in(run.id, from, to); rows.next();) {
        const std::string_view name = rows.text(0);
        if (!choice.wants(name) || others.contains(name)) continue;
        values.insert_or_assign(values.end(), std::pair{rows.integer(2), std::string(name)},
                                std::pair{&run, number_of(rows.value(1))});
      }
    }
    for (const auto& [place, value] : values)
      visit(place.second, place.first, *value.first, value.second);
  }
}

bool fits(const std::string& metric, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](std::string pattern) {
    // Names such as person[health=ill].count have brackets of their own.
    for (const std::string special : {"\\", "[", "?"})
      boost::replace_all(pattern, special, '\\' + special);
    return fnmatch(pattern.c_str(), metric.c_str(), 0) == 0;
  });
}

}  // namespace lockstep::detail
