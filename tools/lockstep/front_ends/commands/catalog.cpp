// `models` and `watchers`: what this program offers.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/common/output.hpp>
#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

Report describe(const std::vector<ParamInfo>& params) {
  Report all = Report::array();
  for (const ParamInfo& param : params) {
    Report& entry = all.emplace_back(Report{{"name", param.name}, {"type", param.type}});
    entry["required"] = param.initial.empty();
    for (const auto& [key, text] :
         {std::pair{"default", param.initial}, {"min", param.min}, {"max", param.max}}) {
      if (!text.empty()) entry[key] = Report::parse(text);
    }
    if (!param.choices.empty()) entry["choices"] = param.choices;
    entry["meaning"] = param.meaning;
  }
  return all;
}

// Roles and types are not declared apart from the set-up, so it is run with the defaults.
void describe_set_up(const Model& model, Report& description) {
  Simulation sim;
  sim.log().console = false;
  try {
    const Json defaults = Json::object();
    model.set_up.configure({defaults, ""}).apply(sim);
  } catch (...) {
    description["set_up_error"] = current_cause();
  }
  Report& roles = description["roles"] = Report::array();
  for (const Role role : sim.world().organisation.named_roles()) {
    roles.push_back({{"group", role.group().name()}, {"role", role.name()}});
  }
  Report& fields = description["fields"] = Report::array();
  for (const AgentType* type : sim.world().population.types()) {
    for (const FieldInfo& field : type->fields) {
      fields.push_back(
          {{"agent", type->name}, {"name", field.name}, {"type", name_of(field.type)}});
    }
  }
  for (const SpaceField& field : sim.world().environment.fields()) {
    fields.push_back({{"agent", "in " + field.space->name()},
                      {"name", field.name},
                      {"type", name_of(field.type)}});
  }
  Report& environment = description["environment"] = Report::array();
  for (const auto& feature : sim.world().environment.features()) {
    std::vector<std::string> columns;
    for (const auto& column : feature->columns()) columns.push_back(column.name);
    environment.push_back({{"name", feature->name()}, {"columns", columns}});
  }
}

Report describe(const Model& model) {
  Report description{{"name", model.name},
                     {"summary", model.summary},
                     {"ticks", model.ticks == never ? Report() : Report(model.ticks)},
                     {"params", describe(model.set_up.params())},
                     {"watchers", model.watchers}};
  describe_set_up(model, description);
  return description;
}

Report describe(const WatcherType& type) {
  return {
      {"name", type.name}, {"summary", type.summary}, {"params", describe(watcher_params(type))}};
}

std::string range_of(const Report& param) {
  if (param.contains("choices")) {
    return fmt::format("{}", fmt::join(param["choices"].get<std::vector<std::string>>(), ", "));
  }
  if (!param.contains("min")) return "";
  if (!param.contains("max")) return "from " + param["min"].dump();
  return fmt::format("{} to {}", param["min"].dump(), param["max"].dump());
}

void print_section(std::string_view title, const Lines& lines) {
  if (lines.size() < 2) return;
  std::cout << '\n' << title << ":\n";
  std::cout << aligned(lines, "  ");
}

void print(const Report& entry) {
  std::cout << fmt::format("{}: {}\n", entry.value("name", ""), entry.value("summary", ""));
  Lines params{{"NAME", "TYPE", "DEFAULT", "RANGE", "MEANING"}};
  for (const Report& param : entry["params"]) {
    const Report initial = param.value("default", Report());
    const bool blank = initial.is_null() || initial == Report("");
    params.push_back({param["name"], param["type"],
                      param["required"] ? "required"
                      : blank           ? ""
                                        : fmt::format("{:.40}", initial.dump()),
                      range_of(param), param["meaning"]});
  }
  print_section("Parameters", params);
  if (!entry.contains("roles")) return;

  Lines roles{{"GROUP", "ROLE"}};
  for (const Report& role : entry["roles"])
    roles.push_back({role["group"].get<std::string>(), role["role"].get<std::string>()});
  print_section("Roles", roles);
  Lines fields{{"AGENT", "FIELD", "TYPE"}};
  for (const Report& field : entry["fields"])
    fields.push_back({field["agent"], field["name"], field["type"]});
  print_section("Fields", fields);
  Lines environment{{"NAME", "COLUMNS"}};
  for (const Report& feature : entry["environment"]) {
    environment.push_back(
        {feature["name"],
         fmt::format("{}", fmt::join(feature["columns"].get<std::vector<std::string>>(), ", "))});
  }
  print_section("Environment", environment);
  if (entry.contains("set_up_error")) {
    std::cout << "\nRoles and fields may be missing: " << entry.value("set_up_error", "") << '\n';
  }
  std::cout << "\nDefault ticks: "
            << (entry["ticks"].is_null() ? "no limit" : entry["ticks"].dump())
            << "\nDefault watchers:\n";
  for (const Report& watcher : entry["watchers"])
    std::cout << "  " << watcher.get<std::string>() << '\n';
}

int list(const Arguments& arguments, const auto& entries, const char* what) {
  if (!arguments.operands().empty()) {
    const Report entry = describe(find_named(entries, arguments.operands()[0], what));
    arguments.has("json") ? print_json(entry) : print(entry);
  } else if (arguments.has("json")) {
    Report all = Report::array();
    for (const auto& entry : entries) all.push_back(describe(entry));
    print_json(all);
  } else {
    Lines lines;
    for (const auto& entry : entries) lines.push_back({entry.name, entry.summary});
    std::cout << aligned(lines);
  }
  return exit_ok;
}

}  // namespace

Command models_command() {
  return {.name = "models",
          .operands = {"[MODEL]"},
          .summary = "List the models, or one's parameters, roles, fields and default watchers",
          .options = {json_option},
          .examples = {"ants"},
          .execute = [](const Arguments& arguments, const Catalog& catalog) {
            return list(arguments, catalog.models, "model");
          }};
}

Command watchers_command() {
  return {.name = "watchers",
          .operands = {"[TYPE]"},
          .summary = "List the types of watcher, or one's parameters",
          .options = {json_option},
          .examples = {"samples"},
          .execute = [](const Arguments& arguments, const Catalog& catalog) {
            return list(arguments, catalog.watchers, "watcher");
          }};
}

}  // namespace lockstep::detail
