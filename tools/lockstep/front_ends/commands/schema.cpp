// `schema`: describes a file's tables, views and columns.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/analysis/statistics/sql_aggregates.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <lockstep/schema/archive.hpp>

namespace lockstep::detail {
namespace {

Report describe(const schema::Archive& archive) {
  Report tables = Report::array();
  for (schema::Rows rows = archive.dictionary(); rows.next();) {
    if (rows.text(1).empty()) {
      tables.push_back({{"name", rows.text(0)}, {"type", rows.text(2)}, {"meaning", rows.text(3)}});
    } else {
      tables.back()["columns"].push_back(
          {{"name", rows.text(1)}, {"type", rows.text(2)}, {"meaning", rows.text(3)}});
    }
  }
  return tables;
}

void print_schema(const Report& table) {
  const auto shown = [](const Report& text) { return printable(text.get<std::string>()); };
  Lines lines;
  for (const Report& column : table["columns"])
    lines.push_back({shown(column["name"]), shown(column["type"]), shown(column["meaning"])});
  std::cout << fmt::format("{} ({}){}{}\n{}", shown(table["name"]), shown(table["type"]),
                           table["meaning"] == Report("") ? "" : ": ", shown(table["meaning"]),
                           aligned(lines, "  "));
}

int execute_schema(const Arguments& arguments, const Catalog& /*catalog*/) {
  Report tables = describe(open_with_statistics(arguments.db()));
  if (!arguments.operands().empty()) {
    std::vector<std::string> names;
    for (const Report& table : tables) names.push_back(table["name"]);
    const auto wanted = std::ranges::find(names, arguments.operands()[0]);
    if (wanted == names.end())
      throw InputError(unknown_name("table", arguments.operands()[0], names));
    tables = Report::array({tables[wanted - names.begin()]});
  }
  if (arguments.has("json")) {
    print_json(tables);
    return exit_ok;
  }
  for (const char* gap = ""; const Report& table : tables) {
    std::cout << std::exchange(gap, "\n");
    print_schema(table);
  }
  return exit_ok;
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .operands = {"[TABLE]"},
          .summary = "Describe the database's tables, views and columns",
          .options = {db_option, json_option},
          .examples = {"messages"},
          .execute = execute_schema};
}

}  // namespace lockstep::detail
