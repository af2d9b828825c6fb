// A libFuzzer target for the parsers that are Lockstep's own. The first byte picks one. Each must
// accept its input or refuse it as bad, and do nothing else.
#include <iostream>
#include <lockstep/analysis/selection/run_selection.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <lockstep/experiments/plans/plan.hpp>
#include <lockstep/front_ends/prompt/prompt.hpp>
#include <lockstep/schema/file/temporary_folder.hpp>
#include <lockstep/spaces.hpp>
#include <lockstep/values/input/csv.hpp>
#include <models.hpp>
#include <sstream>

namespace {

using namespace lockstep;
using namespace lockstep::detail;

const Catalog& catalog() {
  static const Catalog all{models::all(), builtin_watchers()};
  return all;
}

Experiment small(const char* model, const Json& watchers) {
  return resolve(
      {{"model", model}, {"seed", 1}, {"ticks", 30}, {"label", "a:b=c"}, {"watchers", watchers}},
      catalog());
}

const std::string& file_of_one_run() {
  static const schema::TemporaryFolder folder;
  static const std::string file = folder / "runs.db";
  if (std::filesystem::exists(file)) return file;
  RunController run(small("ants", Json::array()), {.db = file});
  run.set_up();
  run.open();
  run.run_to_end();
  return file;
}

void watcher_spec(const std::string& text) {
  RunController(small("termites", Json::array({watcher_from_text(text, catalog())})), {.db = {}})
      .set_up();
}

void run_name(const std::string& text) {
  // A name may start with a file, and only this target's own is to be opened.
  if (text.find('/') != std::string::npos) return;
  if (!single_run(text, file_of_one_run())) RunGroup(text, file_of_one_run(), {}).unite();
}

void edge_list(const std::string& text) {
  Simulation sim;
  struct Node {};
  sim.add<Network>("network").populate(sim, Graph::parse(text), Node{});
}

void prompt(const std::string& text) {
  std::istringstream typed(text);
  std::ostringstream shown;
  std::streambuf* const keyboard = std::cin.rdbuf(typed.rdbuf());
  RunController run(small("factorial", Json::array()), {.db = schema::no_database});
  run.set_up();
  run.open();
  run_prompt(run, shown);
  std::cin.rdbuf(keyboard);
  // A request may fail the run in a skill, but no line may do so by itself.
  if (run.result().status != Status::finished && !run.sim().failed())
    throw std::logic_error(run.result().error);
}

void sweep_keys(const std::string& text) {
  const Plan plan(parse_json(R"({"model": "wolf_sheep", "seed": 1, )" + text + "}"), catalog());
  std::ignore = plan.experiment(plan.arms() - 1);
}

void table(const std::string& text) {
  const detail::Csv csv(text);
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    for (std::size_t column = 0; column < csv.names().size(); ++column)
      std::ignore = csv.number(row, column);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::array parsers{watcher_spec, run_name, edge_list, prompt, sweep_keys, table};
  if (size == 0) return 0;
  try {
    parsers.at(data[0] % parsers.size())(std::string(data + 1, data + size));
  } catch (const InputError&) {
    return 0;
  } catch (const schema::Refusal&) {
    return 0;
  }
  return 0;
}
