#include <fmt/format.h>

#include <lockstep/experiments/stored/pool.hpp>
#include <unordered_map>

namespace lockstep::detail {
namespace {

PooledRun::Outcome outcome_named(std::string_view name) {
  constexpr auto names = enum_names(PooledRun::Outcome());
  return static_cast<PooledRun::Outcome>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

void Tally::add(PooledRun::Outcome outcome) {
  ++*std::array{&finished, &failed, &crashed, &missing}.at(static_cast<std::size_t>(outcome));
}

std::string Tally::shortfall() const {
  std::vector<std::string> parts;
  for (const auto& [count, how] :
       {std::pair{failed, "failed"}, {crashed, "crashed"}, {missing, "missing"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, how));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

void Pool::sort() {
  std::ranges::sort(runs, [](const PooledRun& a, const PooledRun& b) {
    return a.seed != b.seed ? a.seed < b.seed
                            : std::tie(a.standing, a.id) > std::tie(b.standing, b.id);
  });
}

std::vector<std::span<const PooledRun>> Pool::by_seed() const {
  std::vector<std::span<const PooledRun>> all;
  for (std::size_t first = 0, end = 0; first < runs.size(); first = end) {
    while (end < runs.size() && runs[end].seed == runs[first].seed) ++end;
    all.push_back(std::span(runs).subspan(first, end - first));
  }
  return all;
}

Tally Pool::tally() const {
  Tally tally;
  for (const auto of_seed : by_seed()) tally.add(of_seed.front().outcome);
  return tally;
}

std::int64_t Pool::first_run() const {
  std::int64_t first = 0;
  for (const PooledRun& run : runs) {
    if (run.id != 0 && (first == 0 || run.id < first)) first = run.id;
  }
  return first;
}

std::vector<Pool> pools_of(const schema::Archive& archive) {
  std::vector<Pool> pools;
  std::unordered_map<std::string, std::size_t> places;
  std::string key;
  for (schema::Rows rows = archive.pooled_runs(); rows.next();) {
    ((key = rows.text(0)) += rows.text(1)) += rows.text(2);
    const auto [place, is_new] = places.try_emplace(key, pools.size());
    if (is_new)
      pools.push_back({std::string(rows.text(0)), std::string(rows.text(1)), "",
                       rows.cell(5).index() != 0, rows.integer(10) != 0,
                       std::string(rows.text(2))});
    Pool& pool = pools[place->second];
    if (const std::string_view time = rows.text(8); time > pool.ran_at) {
      pool.ran_at = time;
      pool.plan = rows.integer(9);
    }
    pool.runs.push_back({rows.integer(4), rows.integer(3), outcome_named(rows.text(6)),
                         std::string(rows.text(7)), std::string(rows.text(5))});
  }
  for (Pool& pool : pools) pool.sort();
  return pools;
}

std::map<std::int64_t, std::map<std::string, std::string>> files_by_run(
    const schema::Archive& archive) {
  std::map<std::int64_t, std::map<std::string, std::string>> files;
  for (schema::Rows rows = archive.readings(); rows.next();)
    files[rows.integer(0)].emplace(rows.text(1), rows.text(2));
  return files;
}

}  // namespace lockstep::detail
