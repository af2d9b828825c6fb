// The `environment` watcher: the whole of a space, a layer or a global at each observation.
#include <fmt/core.h>

#include <lockstep/watchers/watcher_type.hpp>
#include <set>

namespace lockstep::detail {
namespace {

struct Params {
  std::string name;
  std::string table;

  static constexpr auto params = lockstep::params(
      param("name", &Params::name, "The space, layer or global; by default each of them"),
      param("table", &Params::table, "The view is environment_<table>; by default its name"));
};

struct TableNames : std::set<std::string> {};

struct FeatureRows : Watcher {
  const Feature& feature;
  Table& table;

  void observe() const {
    const std::size_t before = table.column(0).size();
    feature.read(table.columns());
    if (table.column(0).size() > before) table.end_rows(table.column(0).size() - before);
  }
};

void record_feature(Watching& watching, const Feature& feature, const std::string& suffix) {
  const std::string name = "environment_" + (suffix.empty() ? feature.name() : suffix);
  if (!watching.shared<TableNames>().insert(name).second) {
    throw InputError(fmt::format("two watchers record {}; give one another table", name));
  }
  std::vector<TableColumn> columns;
  for (const auto& column : feature.columns()) columns.push_back({column.name, column.type});
  watching.watch(FeatureRows{{}, feature, watching.recorder.table(name, columns)});
}

void attach(Watching& watching, const Params& params) {
  const Environment& environment = watching.sim().world().environment;
  if (!params.name.empty())
    return record_feature(watching, environment.find(params.name), params.table);
  if (environment.features().empty()) throw InputError("the model has no space, layer or global");
  for (const auto& feature : environment.features())
    record_feature(watching, *feature, params.table);
}

}  // namespace

WatcherType environment_watcher() {
  return {"environment", "Positions, patches, edges or globals, in the view environment_<name>",
          attach};
}

}  // namespace lockstep::detail
