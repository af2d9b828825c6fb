// `show`: describes one stored run.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/common/output.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <lockstep/values/fields/json_text.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

bool holds_json(const std::string& column) {
  return column == "experiment" || column == "fingerprint_parts";
}

void append_members(const schema::NamedValues& values, std::string& out, bool of_run = false) {
  for (const auto& [name, value] : values) {
    append_json_key(name, out);
    if (of_run && holds_json(name) && std::holds_alternative<std::string>(value)) {
      out += std::get<std::string>(value);
    } else {
      append_json_value(value, out);
    }
  }
}

void print_as_json(const StoredRun& run, const Report& params) {
  std::string out = "{";
  append_members(run.columns(), out, true);
  out += R"(,"params":)" + to_text(params) + R"(,"rows":{)";
  append_members(run.archive().table_sizes(run.id()), out);
  out += R"(},"metrics":{)";
  append_members(run.archive().final_metrics(run.id()), out);
  std::cout << out << "}}\n";
}

void print_section(std::string_view title, const schema::NamedValues& values) {
  Lines lines;
  for (const auto& [name, value] : values) {
    lines.push_back({printable(name), fmt::format("{:.500}", to_text(value))});
  }
  if (lines.empty()) return;
  std::cout << title << ":\n";
  std::cout << aligned(lines, "  ");
}

int execute_show(const Arguments& arguments, const Catalog& /*catalog*/) {
  const StoredRun run(arguments.operands()[0], arguments.db());
  const Report experiment = Report::parse(run.text("experiment"));
  const Report params = experiment.value("params", Report::object());
  if (arguments.has("json")) {
    print_as_json(run, params);
    return exit_ok;
  }

  schema::NamedValues facts = run.columns();
  std::erase_if(
      facts, [](const auto& fact) { return holds_json(fact.first) || fact.second.index() == 0; });
  schema::NamedValues settings;
  for (const auto& [name, value] : params.items()) settings.emplace_back(name, to_text(value));
  schema::NamedValues watchers;
  for (const Report& watcher : experiment.value("watchers", Report::array())) {
    std::string given;
    for (const auto& [key, value] : watcher.items()) {
      if (key != "type" && !value.empty() && value != Report(""))
        given += fmt::format("{}={} ", key, to_text(value));
    }
    watchers.emplace_back(watcher.value("type", ""), given);
  }
  print_section("Run", facts);
  print_section("\nParameters", settings);
  print_section("\nWatchers", watchers);
  print_section("\nRows", run.archive().table_sizes(run.id()));
  print_section("\nLast metrics", run.archive().final_metrics(run.id()));
  return exit_ok;
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .operands = {"RUN"},
          .summary = "Describe a run: its status, provenance, parameters and last metrics",
          .details = run_names_help,
          .options = {db_option, json_option},
          .examples = {"last"},
          .execute = execute_show};
}

}  // namespace lockstep::detail
