// `delete`: removes runs.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/commands/commands.hpp>
#include <lockstep/runs/stored_run.hpp>
#include <lockstep/schema/store.hpp>
#include <set>

namespace lockstep {
namespace {

int execute_delete(const Arguments& arguments, const Catalog& /*catalog*/) {
  if (arguments.operands().empty() && !arguments.has("compact")) throw InputError("RUN is missing");
  std::string file = arguments.db();
  std::set<std::int64_t> runs;
  for (const std::string& name : arguments.operands()) {
    const StoredRun run(name, arguments.db());
    if (!runs.empty() && !std::filesystem::equivalent(file, run.file()))
      throw InputError("the runs must be in one file");
    file = run.file();
    runs.insert(run.id());
  }
  if (!std::filesystem::exists(file)) throw InputError("there is no database " + file);

  schema::Store store(file);
  store.remove({runs.begin(), runs.end()});
  if (arguments.has("compact")) store.compact();
  store.sync();
  if (arguments.has("json")) {
    print_json({{"db", file}, {"deleted", runs}});
  } else if (!runs.empty()) {
    std::cout << fmt::format("deleted from {}: run {}\n", file, fmt::join(runs, ", "));
  }
  return exit_ok;
}

}  // namespace

Command delete_command() {
  return {
      .name = "delete",
      .operands = {"[RUN...]"},
      .summary = "Remove runs, with their rows in every table",
      .details = run_names_help,
      .options = {{"compact", nullptr, "Also shrink the file; otherwise later runs use the space"},
                  db_option,
                  json_option},
      .examples = {"3 4", "last --compact"},
      .execute = execute_delete};
}

}  // namespace lockstep
