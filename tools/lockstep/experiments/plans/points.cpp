#include <fmt/core.h>

#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <lockstep/experiments/plans/points.hpp>
#include <lockstep/experiments/plans/ranges.hpp>
#include <lockstep/values/input/csv.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

Json value_in_cell(const Csv& table, std::size_t row, std::size_t column, const ParamInfo& param) {
  std::string text(table.text(row, column));
  const auto refuse = [&](const std::string& why) {
    throw InputError(table.place(row, column) + ": " + why);
  };
  if (table.is_missing(row, column) && param.is_optional) return {};
  if (table.is_missing(row, column) && param.type != "text") refuse("it has no value");
  if (param.type == "integer" || param.type == "real") {
    const std::optional<std::string> number = table.number(row, column);
    if (!number) refuse(fmt::format("'{:.40}' is not a number", text));
    text = *number;
  }
  if (param.type == "boolean" && (text == "0" || text == "1")) return text == "1";
  return in_context(table.place(row, column), [&] { return value_from_text(text, param.type); });
}

Json points_in(const std::string& text, const Model& model) {
  const Csv table(text);
  if (std::cmp_greater(table.rows(), most_sweep_runs))
    throw InputError(fmt::format("a sweep can have at most {} runs", most_sweep_runs));
  const std::vector<ParamInfo> params = model.set_up.params();
  Json points = Json::array();
  for (std::size_t column = 0; const std::string& name : table.names()) {
    const ParamInfo param =
        is_point_label(name, params) ? ParamInfo{name, "text", "", ""} : find_param(params, name);
    for (std::size_t row = 0; row < table.rows(); ++row)
      points[row][name] = value_in_cell(table, row, column, param);
    ++column;
  }
  return points;
}

}  // namespace

bool is_point_label(const std::string& key, const std::vector<ParamInfo>& params) {
  return key == "label" && std::ranges::count(params, key, &ParamInfo::name) == 0;
}

void read_points(Json& document, const InputFiles::Source& files, const Catalog& catalog) {
  if (!document.contains("points") || !document["points"].is_string()) return;
  const Model& model = model_of(without_sweep(document), catalog);
  const std::string file = document["points"];
  const std::string text = files(file);
  document["points"] = in_context(file, [&] { return points_in(text, model); });
}

}  // namespace lockstep::detail
