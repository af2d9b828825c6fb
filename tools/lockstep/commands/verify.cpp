// `verify`: checks experiments against the expectations that lie beside them.
#include <fmt/core.h>

#include <iostream>
#include <lockstep/checks/expectation.hpp>
#include <lockstep/checks/junit.hpp>
#include <lockstep/cli/files.hpp>
#include <lockstep/commands/running.hpp>
#include <lockstep/experiment/provenance.hpp>
#include <lockstep/processes/child.hpp>
#include <lockstep/schema/file/companions.hpp>
#include <nlohmann/json.hpp>
#include <set>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view expectation_ending = ".expected.json";

bool is_experiment(const fs::path& path) {
  return path.extension() == ".json" && !path.string().ends_with(expectation_ending);
}

std::vector<fs::path> find_experiments(const std::vector<std::string>& operands) {
  std::set<fs::path> found;
  for (const fs::path path : operands) {
    if (!exists(path)) throw InputError("there is no file or folder " + path.string());
    if (!is_directory(path)) {
      // The shell's *.json takes in the expectations too.
      if (!path.string().ends_with(expectation_ending)) found.insert(path.lexically_normal());
      continue;
    }
    bool any = false;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_directory() || !is_experiment(entry.path())) continue;
      found.insert(entry.path().lexically_normal());
      any = true;
    }
    if (!any) throw InputError("there is no experiment (*.json) in " + path.string());
  }
  if (found.empty())
    throw InputError("there is no experiment among these files, only expectations");
  return {found.begin(), found.end()};
}

Experiment load(const fs::path& file, const Catalog& catalog) {
  Experiment experiment = resolve(parse_json(read_text_file(file)), catalog);
  if (!experiment.seed) throw InputError("it has no seed, so it has no one result to expect");
  experiment.files = files_beside(file);
  return experiment;
}

std::vector<std::string> check(const fs::path& file, const Catalog& catalog, bool update) {
  const Experiment experiment = load(file, catalog);
  const fs::path beside = fs::path(file).replace_extension(expectation_ending);
  if (update) {
    const std::string text = Expectation::observe(experiment, nullptr).text();
    replace_file(beside, [&](std::ostream& out) { out << text; });
    return {};
  }
  if (!exists(beside)) return {"there is no " + beside.string() + "; --update writes it"};
  const std::string text = read_text_file(beside);
  const Expectation expected =
      in_context(beside.string(), [&] { return Expectation::parse(text); });
  return expected.faults_of(Expectation::observe(experiment, &expected));
}

// Records the experiment as it now runs, for `compare` and SQL.
void keep(const fs::path& file, const Arguments& arguments, const Catalog& catalog,
          CheckResult& result) {
  const std::string db = *arguments.value("keep-failures");
  const Child::End end =
      Child([&] {
        Experiment experiment = load(file, catalog);
        experiment.fingerprint_every = 1;
        if (experiment.label.empty()) experiment.label = file.string();
        Execution execution(std::move(experiment),
                            {.db = db, .provenance = provenance(arguments.words())});
        return std::to_string(execution.record_whole().run);
      }).wait();
  result.faults.push_back(end.crash.empty() ? fmt::format("it is kept as {}:{}", db, end.result)
                                            : "it could not be kept: " + end.crash);
}

int execute_verify(const Arguments& arguments, const Catalog& catalog) {
  const std::vector<fs::path> files = find_experiments(arguments.operands());
  const bool update = arguments.has("update");
  if (const auto junit = arguments.value("junit")) schema::refuse_to_overwrite(*junit);
  const auto work = [&](std::size_t index) {
    const auto begun = std::chrono::steady_clock::now();
    const Report faults = check(files[index], catalog, update);
    return to_text(Report{detail::seconds_since(begun), faults});
  };
  std::vector<CheckResult> results;
  Report cases = Report::array();
  std::size_t failures = 0;
  in_children(files.size(), jobs_of(arguments), work,
              [&](std::size_t index, const Child::End& end) {
                CheckResult result{files[index], {end.crash}};
                if (end.crash.empty()) {
                  const Json answer = Json::parse(end.result);
                  result = {files[index], answer[1], answer[0]};
                }
                const bool passed = result.faults.empty();
                failures += passed ? 0 : 1;
                if (!passed && arguments.has("keep-failures"))
                  keep(files[index], arguments, catalog, result);
                cases.push_back({{"experiment", result.name},
                                 {"passed", passed},
                                 {"faults", result.faults},
                                 {"seconds", result.seconds}});
                if (!arguments.has("json")) {
                  std::cout << fmt::format("{:<9}{}\n",
                                           !passed  ? "FAILED"
                                           : update ? "updated"
                                                    : "ok",
                                           result.name);
                  for (const std::string& fault : result.faults) std::cout << "  " << fault << '\n';
                }
                results.push_back(std::move(result));
              });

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
          "A path is an experiment file, or a folder of them. NAME.json is checked at every tick\n"
          "against NAME.expected.json. Exits with 1 if any fails.",
      .options = {{"update", nullptr, "Write the expectations"},
                  {"junit", "FILE", "Also write the results as JUnit XML"},
                  {"keep-failures", "DB", "Record the experiments that fail in this database"},
                  jobs_option,
                  json_option},
      .examples = {"experiments --update", "experiments --junit results.xml"},
      .execute = execute_verify};
}

}  // namespace lockstep
