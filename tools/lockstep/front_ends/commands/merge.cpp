// `merge`: copies the runs of other files into one.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/front_ends/commands/commands.hpp>
#include <lockstep/schema/archive.hpp>
#include <lockstep/schema/merger.hpp>

namespace lockstep::detail {
namespace {

int execute_merge(const Arguments& arguments, const Catalog& /*catalog*/) {
  std::vector<std::string> sources = arguments.operands();
  // The shell's *.db takes in the result of an earlier merge.
  std::erase_if(sources, [&](const std::string& source) {
    std::error_code absent;
    return std::filesystem::equivalent(source, arguments.db(), absent);
  });
  for (const std::string& source : sources) const schema::Archive readable(source);

  const schema::Store store(arguments.db());
  schema::Merger merger(store);
  for (const std::string& source : sources) {
    try {
      merger.merge(source);
    } catch (const schema::Refusal& refusal) {
      throw InputError(fmt::format("{}: {} ({} runs were added before it)", source, refusal.what(),
                                   merger.tally().added));
    }
  }
  merger.sync();
  const auto [added, present, running] = merger.tally();
  if (arguments.has("json")) {
    print_json(
        {{"db", store.name()}, {"added", added}, {"present", present}, {"running", running}});
  } else {
    std::cout << fmt::format("{} runs added to {}; {} were there already\n", added, store.name(),
                             present);
  }
  if (running > 0)
    std::cerr << fmt::format("{} runs are still being written, and were left out.\n", running);
  return exit_ok;
}

}  // namespace

Command merge_command() {
  return {.name = "merge",
          .operands = {"FILE..."},
          .summary = "Copy other files' runs into the database",
          .details =
              "Each run comes whole, with all its tables, and gets a new id. One that is there "
              "already is skipped.",
          .options = {db_option, json_option},
          .examples = {"shard-*.db --db study.db"},
          .execute = execute_merge};
}

}  // namespace lockstep::detail
