#include <fmt/core.h>

#include <boost/algorithm/string/predicate.hpp>
#include <lockstep/model/csv.hpp>
#include <lockstep/statistics/metric_values.hpp>
#include <lockstep/statistics/side.hpp>

namespace lockstep {
namespace {

std::optional<double> cell_as_number(const detail::Csv& table, std::size_t row,
                                     std::size_t column) {
  const std::optional<std::string> text = table.number(row, column);
  if (text) return std::strtod(text->c_str(), nullptr);
  if (boost::iequals(table.text(row, column), "true")) return 1;
  return boost::iequals(table.text(row, column), "false") ? std::optional(0.0) : std::nullopt;
}

// A column of text is no metric, but text among numbers is a slip.
std::optional<BySeed> column_of_numbers(const detail::Csv& table, std::size_t column) {
  BySeed values;
  std::optional<std::size_t> text_at;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table.is_missing(row, column)) continue;
    const std::optional<double> value = cell_as_number(table, row, column);
    if (value) values.emplace_hint(values.end(), row, *value);
    if (!value && !text_at) text_at = row;
  }
  if (text_at && !values.empty()) {
    throw InputError(fmt::format("{}: '{:.40}' is not a number", table.place(*text_at, column),
                                 table.text(*text_at, column)));
  }
  return text_at ? std::nullopt : std::optional(std::move(values));
}

}  // namespace

Side::Side(const std::string& name, const std::string& default_file, std::optional<Tick> tick)
    : name(name) {
  const bool is_table = name.find('=') == std::string::npos &&
                        (boost::iends_with(name, ".csv") || boost::iends_with(name, ".tsv"));
  if (is_table) {
    const std::string text = read_whole_file(name, InputFiles::most_mebibytes);
    in_context(name, [&] { read_table(text); });
    return;
  }
  group.emplace(name, default_file, RunGroup::Choice()).unite();
  read_runs(tick);
}

void Side::read_runs(std::optional<Tick> tick) {
  const Arm& arm = group->arms.front();
  tally = arm.tally();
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
    if (taken.measure.until != never) until[metric] = taken.measure.until;
  }
}

// A row for each run and a column for each metric or, as `export` writes it, a row for each value.
void Side::read_table(const std::string& text) {
  const detail::Csv table(text);
  const std::vector<std::string>& names = table.names();
  const std::size_t name_column = std::ranges::find(names, "name") - names.begin();
  const std::size_t value_column = std::ranges::find(names, "value") - names.begin();
  std::size_t runs = table.rows();
  if (name_column < names.size() && value_column < names.size()) {
    const BySeed values = column_of_numbers(table, value_column).value_or(BySeed());
    std::map<std::string, std::int64_t> counts;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::string metric(table.text(row, name_column));
      const std::int64_t place = counts[metric]++;
      const auto value = values.find(static_cast<std::int64_t>(row));
      if (value != values.end()) metrics[metric][place] = value->second;
    }
    runs = counts.empty() ? 0 : std::ranges::max(counts | std::views::values);
  } else {
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (std::optional<BySeed> values = column_of_numbers(table, column))
        metrics[names[column]] = *std::move(values);
    }
    for (const char* key : {"run", "seed"}) metrics.erase(key);
  }
  if (runs == 0 || metrics.empty()) throw InputError("it has no column of numbers");
  for (; std::cmp_less(tally.finished, runs); ++tally.finished) finished[tally.finished] = 0;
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

}  // namespace lockstep
