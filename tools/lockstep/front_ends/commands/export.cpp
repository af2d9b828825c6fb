// `export`: a run's or a sweep's data, for other tools.
#include <iostream>
#include <lockstep/analysis/exports/exported_runs.hpp>
#include <lockstep/analysis/exports/tables.hpp>
#include <lockstep/analysis/exports/traffic.hpp>
#include <lockstep/common/files.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <set>

namespace lockstep::detail {
namespace {

Format format_for(const Arguments& arguments) {
  if (arguments.has("format") || arguments.has("json")) return format_of(arguments);
  const std::filesystem::path ending =
      std::filesystem::path(arguments.value("output").value_or("")).extension();
  return ending == ".jsonl" || ending == ".ndjson" ? Format::jsonl
         : ending == ".json"                       ? Format::json
                                                   : Format::csv;
}

int execute_export(const Arguments& arguments, const Catalog& /*catalog*/) {
  const std::string& what = arguments.operands()[0];
  std::vector<std::string> names(arguments.operands().begin() + 1, arguments.operands().end());
  if (names.empty()) names.emplace_back("last");
  const ExportedRuns runs(names, arguments.db());
  const schema::Archive& archive = runs.archive;
  const auto deliver = [&](const std::function<void(std::ostream&)>& write) {
    const std::optional<std::string> output = arguments.value("output");
    output ? replace_file(*output, write) : write(std::cout);
    return exit_ok;
  };

  if (what == "graph" || what == "trace") {
    refuse_options(arguments, {"format", "json", "params", "agent", "raw"}, "is for tables");
    const std::int64_t run = runs.only_run();
    if (what == "graph" && !archive.ticks_of("messages", run).next()) {
      std::cerr << "The graph is of messages, and this run has none. A network's edges are in the "
                   "table environment_<name>.\n";
    }
    return deliver([&](std::ostream& out) {
      (what == "graph" ? write_graphml : write_trace_events)(archive, run, out);
    });
  }
  const Format format = format_for(arguments);
  RunRows rows(archive, runs.singles, runs.arms,
               {what, option_value<std::int64_t>(arguments, "agent", std::int64_t{0}, never / 2),
                arguments.has("params"), arguments.has("params") || runs.has_other_builds});
  return deliver([&](std::ostream& out) { print_rows(rows, format, arguments.has("raw"), out); });
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .operands = {"WHAT", "[RUN...]"},
      .summary = "Write a table, the message graph or a trace for other tools",
      .details =
          "WHAT is samples, metrics, messages or any other table with runs; graph, for GraphML; or "
          "trace,\n"
          "for Perfetto. RUN is a run, by default the last, or a group such as a sweep's label.",
      .options = {{"output,o", "FILE", "In place of standard output"},
                  {"format", "FORMAT",
                   "csv, jsonl or json (default: by the file's ending, or csv)"},
                  {"params", nullptr, "Add the seed, each parameter and the build as a column"},
                  {"agent", "ID", "Only this agent's rows"},
                  raw_option,
                  db_option,
                  json_option},
      .examples = {"samples last -o positions.csv", "samples 3 --agent 12",
                   "final_metrics grazing --params --raw -o results.csv", "trace -o trace.json"},
      .execute = execute_export};
}

}  // namespace lockstep::detail
