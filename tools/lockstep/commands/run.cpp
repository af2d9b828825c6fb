// `run`: records one experiment.
#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <lockstep/cli/inspection.hpp>
#include <lockstep/cli/interruption.hpp>
#include <lockstep/cli/output.hpp>
#include <lockstep/cli/progress.hpp>
#include <lockstep/cli/prompt.hpp>
#include <lockstep/commands/commands.hpp>
#include <lockstep/experiment/execution.hpp>
#include <lockstep/experiment/provenance.hpp>
#include <lockstep/experiment/spelling.hpp>
#include <nlohmann/json.hpp>
#include <random>

namespace lockstep {
namespace {

// What the options say, in the form of an experiment file.
Json overrides(const Arguments& arguments, const Model& model, const Catalog& catalog) {
  Json document = Json::object();
  for (const auto& [option, key] : {std::pair{"seed", "seed"},
                                    {"ticks", "ticks"},
                                    {"fingerprint-every", "fingerprint_every"},
                                    {"tick-length", "tick_length"}}) {
    if (const auto text = arguments.value(option))
      document[key] = value_from_text(*text, "integer");
  }
  for (const char* option : {"label", "clock"}) {
    if (const auto text = arguments.value(option)) document[option] = *text;
  }
  if (arguments.has("pace") && arguments.value("clock") == "realtime") {
    throw InputError("the realtime clock takes --tick-length, not --pace");
  }
  if (arguments.has("watch") && arguments.has("no-watch")) {
    throw InputError("--watch and --no-watch contradict each other");
  }
  if (arguments.has("watch") || arguments.has("no-watch")) document["watchers"] = Json::array();
  for (const std::string& spec : arguments.values("watch")) {
    document["watchers"].push_back(
        in_context("--watch", [&] { return watcher_from_text(spec, catalog); }));
  }
  document["params"] = params_from_text(arguments.values("param"), model.set_up.params());
  return document;
}

// The experiment file, or nothing if the operand is meant as a model.
std::string file_of(const Arguments& arguments, const Catalog& catalog) {
  const std::string& source = arguments.operands()[0];
  if (std::ranges::count(catalog.models, source, &Model::name) > 0) return "";
  return source.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(source)
             ? source
             : "";
}

Experiment experiment_from(const Arguments& arguments, const Catalog& catalog) {
  const std::string place = file_of(arguments, catalog);
  const std::string text = place.empty() ? "" : read_text_file(place);
  const auto read = [&] {
    return place.empty() ? Json{{"model", arguments.operands()[0]}} : parse_json(text);
  };
  Json document = in_context(place, read);
  const Model& model = in_context(place, [&]() -> auto& { return model_of(document, catalog); });

  Json given = overrides(arguments, model, catalog);
  if (document.contains("params")) {
    if (document["params"].is_object()) document["params"].update(given["params"]);
    given.erase("params");
  }
  if (given.value("clock", "") == "simulation") document.erase("tick_length");
  document.update(given);
  try {
    return resolve(document, catalog);
  } catch (const InputError& error) {
    // The file is named only if the fault is its own, and not an option's.
    try {
      resolve(read(), catalog);
    } catch (const InputError& own) {
      if (std::string_view(own.what()) == error.what()) in_context(place, [] { throw; });
    }
    throw;
  }
}

template <class T, class... Range>
std::optional<T> option_value(const Arguments& arguments, const std::string& name, Range... range) {
  const auto text = arguments.value(name);
  if (!text) return std::nullopt;
  const Json value = value_from_text(*text, std::is_enum_v<T> ? "text" : "real");
  return read_value<T>({value, "--" + name}, {range...});
}

// Under --json, standard output is for the result alone.
std::ostream& console(const Arguments& arguments) {
  return arguments.has("json") ? std::cerr : std::cout;
}

RunSettings settings_from(const Arguments& arguments) {
  const auto level = option_value<LogLevel>(arguments, "log-level");
  const auto pace = option_value<double>(arguments, "pace", 0.0, 86400.0);
  const auto log_file = arguments.value("log-file");
  const int threads = option_value<int>(arguments, "threads", 1, detail::Workers::most)
                          .value_or(detail::Workers::cores());
  const bool log_console = arguments.has("log-console");
  // Applied before the set-up so that they cover it, and after it so that they beat the model's.
  const auto apply = [=](Simulation& sim) {
    sim.use_threads(threads);
    if (log_file) sim.log().open(*log_file);
    if (log_file || log_console) sim.log().console = log_console;
    if (level) sim.log().level = *level;
    if (pace) sim.pace(Pacer::Seconds(*pace));
  };
  return {.db = arguments.db(),
          .provenance = provenance(arguments.words()),
          .console = &console(arguments),
          .before_set_up = apply,
          .after_set_up = apply};
}

std::int64_t draw_seed() {
  // Below 2^53, so that it survives tools that hold all numbers as doubles.
  std::random_device source;
  return std::uniform_int_distribution<std::int64_t>(0, (std::int64_t{1} << 53) - 1)(source);
}

void report(const Execution& execution, const RunResult& result, const Arguments& arguments) {
  const Experiment& experiment = execution.experiment();
  const schema::Checkpoint& end = result.checkpoint;
  const auto or_null = [](bool known, Report value) { return known ? std::move(value) : Report(); };
  if (!result.error.empty())
    std::cerr << fmt::format("run {} failed: {}\n", result.run, result.error);
  if (arguments.has("json")) {
    print_json({{"run", result.run},
                {"db", arguments.db()},
                {"model", experiment.model->name},
                {"seed", experiment.seed.value_or(0)},
                {"status", name_of(result.status)},
                {"ticks", or_null(end.tick >= 0, end.tick)},
                {"fingerprint", or_null(!end.digest.empty(), end.digest)},
                {"error", or_null(!result.error.empty(), result.error)},
                {"seconds", execution.seconds()},
                {"step_seconds", execution.step_seconds()}});
    return;
  }
  std::cout << fmt::format("run {} {}: {}, seed {}, {} ticks, fingerprint {} ({:.3f} s, {})\n",
                           result.run, name_of(result.status), experiment.model->name,
                           experiment.seed.value_or(0), std::max<Tick>(end.tick, 0),
                           end.digest.empty() ? "unknown" : end.digest, execution.seconds(),
                           arguments.db());
}

int execute(const Arguments& arguments, const Catalog& catalog) {
  Experiment experiment = experiment_from(arguments, catalog);
  if (!experiment.seed) experiment.seed = draw_seed();
  experiment.files = files_beside(file_of(arguments, catalog));
  const Tick limit = experiment.ticks;
  RunSettings settings = settings_from(arguments);
  Execution execution = in_context(file_of(arguments, catalog), [&] {
    return Execution(std::move(experiment), std::move(settings));
  });
  if (isatty(STDERR_FILENO) != 0 && !arguments.has("interactive"))
    execution.sim().launch(Progress(limit));

  const Interruption interruption(execution.sim());
  const RunResult result = execution.record([&] {
    if (arguments.has("interactive")) return converse(execution, console(arguments));
    // A model's own pause has nobody to resume it here.
    while (!execution.run()) {
      if (Interruption::signal() != 0) return Status::interrupted;
    }
    return Status::finished;
  });
  // Nothing can wake them any more, which is often a slip.
  if (result.status == Status::finished && execution.sim().halted() && !execution.sim().stopped()) {
    std::cerr << list_procedures(execution.sim(), 10);
  }
  report(execution, result, arguments);
  if (result.status == Status::interrupted) return exit_signalled + Interruption::signal();
  return result.status == Status::finished ? exit_ok : exit_failed;
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = {"MODEL|FILE.json"},
      .summary = "Run an experiment, and record it in the database",
      .details =
          "Options override the file. Ctrl-C ends the run at the next whole tick, and keeps it.\n"
          "The `models` and `watchers` commands list the parameters and the watchers.",
      .options = {{"seed", "N", "The seed (default: drawn at random, and stored)"},
                  {"ticks", "N", "Stop at this tick, if the model has not halted"},
                  {"param,p", "NAME=VALUE", "Set a parameter; may be repeated", true},
                  {"label", "TEXT", "A name for the run"},
                  {"watch", "SPEC",
                   "A watcher, as TYPE:KEY=VALUE,KEY=VALUE; may be repeated. These replace the "
                   "file's or the model's watchers",
                   true},
                  {"no-watch", nullptr, "Use no watchers"},
                  {"fingerprint-every", "N", "Keep a digest every N ticks (0: only the last)"},
                  {"threads", "N",
                   "For parallel activators; it changes no result (default: all cores)"},
                  {"interactive", nullptr,
                   "Start paused, at a prompt that can step, inspect and send requests"},
                  {"clock", "CLOCK",
                   "simulation (default), or realtime, which is not reproducible"},
                  {"tick-length", "SECONDS", "Under the realtime clock (default: 0.01)"},
                  {"pace", "SECONDS", "Let each tick last at least this long"},
                  {"log-level", "LEVEL", "trace, debug, info, warning (default), error or off"},
                  {"log-file", "FILE", "Append the log to this file, not to standard error"},
                  {"log-console", nullptr, "Log to standard error as well as to the file"},
                  db_option,
                  json_option},
      .examples = {"ants --seed 42 --ticks 500 -p ants=1000",
                   "ants --watch samples:fields=x,y,every=10 --watch console",
                   "experiment.json --label baseline"},
      .execute = execute};
}

}  // namespace lockstep
