// `delete`: removes runs.
#include <fmt/format.h>

#include <iostream>
#include <lockstep/experiments/stored/stored_run.hpp>
#include <lockstep/front_ends/commands/commands.hpp>
#include <lockstep/schema/store.hpp>
#include <set>

namespace lockstep::detail {
namespace {

// Sets `file` to the one that holds them.
std::set<std::int64_t> find_runs(const Arguments& arguments, std::string& file) {
  std::set<std::int64_t> runs;
  std::optional<schema::Archive> archive;
  for (const std::string& name : arguments.operands()) {
    const Location location = locate(name, arguments.db());
    if (!archive) archive.emplace(file = location.file);
    if (std::error_code absent; !std::filesystem::equivalent(file, location.file, absent))
      throw InputError("the runs must be in one file");
    runs.insert(StoredRun(location, *archive).id());
  }
  return runs;
}

void compact(schema::Store& store, bool has_deleted) {
  try {
    store.compact();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format(
        "{}{} could not be compacted: {}. That needs room for what remains, both in its folder "
        "and in the temporary one (TMPDIR)",
        has_deleted ? "the runs are deleted, but " : "", store.name(), error.what()));
  }
}

int execute_delete(const Arguments& arguments, const Catalog& /*catalog*/) {
  if (arguments.operands().empty() && !arguments.has("compact")) throw InputError("RUN is missing");
  std::string file = arguments.db();
  const std::set<std::int64_t> runs = find_runs(arguments, file);
  if (!std::filesystem::exists(file)) throw InputError("there is no database " + file);

  schema::Store store(file);
  store.remove({runs.begin(), runs.end()});
  store.sync();
  if (arguments.has("compact")) compact(store, !runs.empty());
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

}  // namespace lockstep::detail
