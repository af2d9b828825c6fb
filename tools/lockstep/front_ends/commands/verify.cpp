// `verify`: checks experiments against the expectations that lie beside them.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/analysis/checks/suite.hpp>
#include <lockstep/common/files.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <lockstep/schema/file/companions.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {
namespace {

void print_check(const CheckResult& result, bool update) {
  const char* const if_passed = update ? "updated" : "ok";
  std::cout << fmt::format("{:<9}{}\n", result.faults.empty() ? if_passed : "FAILED", result.name);
  for (const std::string& fault : result.faults) std::cout << "  " << fault << '\n';
}

int execute_verify(const Arguments& arguments, const Catalog& catalog) {
  const std::vector<std::filesystem::path> files = find_experiments(arguments.operands());
  const bool update = arguments.has("update");
  if (!update) refuse_options(arguments, {"pin-failures"}, "needs --update");
  if (const auto junit = arguments.value("junit")) schema::refuse_to_overwrite(*junit);
  const SuiteOptions options{
      {arguments.words()[0], update, arguments.has("pin-failures"), timeout_of(arguments)},
      jobs_of(arguments),
      arguments.value("keep-failures"),
      arguments.words()};
  const std::vector<CheckResult> results =
      verify_suite(files, catalog, options, [&](const CheckResult& result) {
        if (!arguments.has("json")) print_check(result, update);
      });
  Report cases = Report::array();
  std::size_t failures = 0;
  for (const CheckResult& result : results) {
    failures += result.faults.empty() ? 0 : 1;
    cases.push_back({{"experiment", result.name},
                     {"passed", result.faults.empty()},
                     {"faults", result.faults},
                     {"seconds", result.seconds}});
  }
  if (arguments.has("json")) {
    print_json({{"passed", files.size() - failures}, {"failed", failures}, {"cases", cases}});
  } else {
    std::cout << fmt::format("{} {}, {} failed\n", files.size() - failures,
                             update ? "updated" : "passed", failures);
  }
  if (const auto junit = arguments.value("junit"))
    replace_file(*junit, [&](std::ostream& out) { write_junit(results, out); });
  return failures == 0 ? exit_ok : exit_different;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .operands = {"PATH..."},
      .summary = "Check experiments against their committed expectations",
      .details =
          "A path is an experiment or sweep file, or a folder of them. NAME.json is checked at "
          "every tick\n"
          "against NAME.expected.json. Exits with 1 if any fails.",
      .options = {{"update", nullptr, "Write the expectations"},
                  {"pin-failures", nullptr, "With --update: expect the runs that fail to fail so"},
                  timeout_option,
                  {"junit", "FILE", "Also write the results as JUnit XML"},
                  {"keep-failures", "DB", "Record the experiments that fail in this database"},
                  jobs_option,
                  json_option},
      .examples = {"experiments --update", "experiments --junit results.xml"},
      .execute = execute_verify};
}

}  // namespace lockstep::detail
