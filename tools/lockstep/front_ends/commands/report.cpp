// `report`: one HTML page that shows what some runs have.

#include <iostream>
#include <lockstep/analysis/report/parts.hpp>
#include <lockstep/analysis/report/report_data.hpp>
#include <lockstep/common/files.hpp>
#include <lockstep/front_ends/commands/commands.hpp>

namespace lockstep::detail {
namespace {

int execute_report(const Arguments& arguments, const Catalog& catalog) {
  const std::string program = std::filesystem::path(arguments.words().front()).filename();
  const Report data = report_data(arguments.operands(), arguments.db(), catalog, program);
  const std::string file = arguments.value("output").value_or("report.html");
  replace_file(file, [&](std::ostream& out) { page::write(data, out); });
  arguments.has("json") ? print_json({{"file", file}})
                        : void(std::cerr << "wrote " << file << '\n');
  return exit_ok;
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .operands = {"RUN..."},
      .summary = "Show runs, a comparison of two, or a sweep, on one offline HTML page",
      .details = std::string(run_names_help) +
                 "\nA sweep is named as a group: by its label, parameter values or file.",
      .options = {{"output,o", "FILE", "The page (default: report.html)"}, db_option, json_option},
      .examples = {"last -o run.html", "1 2 -o difference.html", "grazing -o sweep.html"},
      .execute = execute_report,
      .can_do_without_reruns = true};
}

}  // namespace lockstep::detail
