#include <fmt/format.h>

#include <lockstep/analysis/report/parts.hpp>
#include <lockstep/schema/values/text.hpp>

namespace lockstep::detail::page {

Series::Series(const StoredRun& run, std::string name)
    : run(run), name(std::move(name)), columns(run.archive().columns_of(this->name)) {
  columns.erase(columns.begin(), columns.begin() + 2);
  for (schema::Rows ticks = run.archive().ticks_of(this->name, run.id()); ticks.next();)
    rows.emplace_hint(rows.end(), ticks.integer(0), ticks.integer(1));
}

schema::Rows Series::at(Tick tick, const std::vector<std::string>& wanted) const {
  std::vector<std::string> quoted;
  std::ranges::transform(wanted, std::back_inserter(quoted), schema::identifier);
  return run.archive().query(fmt::format("SELECT {} FROM {} WHERE run = ? AND tick = ?",
                                         fmt::join(quoted, ", "), schema::identifier(name)),
                             {run.id(), tick});
}

std::vector<Series> series_of(const StoredRun& run, std::string_view prefix) {
  std::vector<Series> all;
  for (const std::string& name : run.archive().series_names(run.id())) {
    if (name.starts_with(prefix) && all.emplace_back(run, name).rows.empty()) all.pop_back();
  }
  return all;
}

}  // namespace lockstep::detail::page
