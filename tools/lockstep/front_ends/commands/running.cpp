#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/definition/spelling.hpp>
#include <lockstep/experiments/processes/crash_guard.hpp>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/front_ends/commands/running.hpp>
#include <lockstep/front_ends/terminal/progress.hpp>
#include <lockstep/schema/file/companions.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {

std::vector<Option> with_run_options(std::vector<Option> own) {
  own.insert(own.end(),
             {{"label", "TEXT", "A name for the run"},
              watch_option,
              no_watch_option,
              {"fingerprint-every", "N", "Keep a digest every N ticks (0: only the last)"}});
  return with_process_options(std::move(own));
}

std::vector<Option> with_process_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"threads", "N", "For parallel activators; it changes no result (default: all cores)"},
       {"log-level", "LEVEL", "trace, debug, info, warning (default), error or off"},
       {"log-file", "FILE", "Append the log to this file, not to standard error"},
       {"log-console", nullptr, "Log to standard error as well as to the file"},
       db_option,
       json_option});
  return own;
}

int jobs_of(const Arguments& arguments) {
  return option_value<int>(arguments, "jobs", 1, 1024).value_or(Workers::cores());
}

double timeout_of(const Arguments& arguments) {
  return option_value<double>(arguments, "timeout", 1e-3, 1e9).value_or(0);
}

std::string file_of(const Arguments& arguments, const Catalog& catalog) {
  const std::string& source = arguments.operands()[0];
  if (std::ranges::count(catalog.models, source, &Model::name) > 0) return "";
  return source.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(source)
             ? source
             : "";
}

Json watching_overrides(const Arguments& arguments, const Catalog& catalog) {
  Json document = Json::object();
  if (const auto text = arguments.value("fingerprint-every"))
    document["fingerprint_every"] = value_from_text(*text, "integer");
  if (arguments.has("watch") && arguments.has("no-watch")) {
    throw InputError("--watch and --no-watch contradict each other");
  }
  if (arguments.has("watch") || arguments.has("no-watch")) document["watchers"] = Json::array();
  for (const std::string& spec : arguments.values("watch")) {
    document["watchers"].push_back(
        in_context("--watch", [&] { return watcher_from_text(spec, catalog); }));
  }
  return document;
}

void apply_options(Json& document, const Arguments& arguments, const Catalog& catalog) {
  const Model& model = in_context(file_of(arguments, catalog),
                                  [&]() -> auto& { return model_of(document, catalog); });
  Json given = watching_overrides(arguments, catalog);
  for (const auto& [option, key] :
       {std::pair{"seed", "seed"}, {"ticks", "ticks"}, {"tick-length", "tick_length"}}) {
    if (const auto text = arguments.value(option)) given[key] = value_from_text(*text, "integer");
  }
  for (const char* option : {"label", "clock"}) {
    if (const auto text = arguments.value(option)) given[option] = *text;
  }
  if (arguments.has("pace") && arguments.value("clock") == "realtime") {
    throw InputError("the realtime clock takes --tick-length, not --pace");
  }
  const Json params = params_from_text(arguments.values("param"), model.set_up.params());
  if (!document.contains("params")) document["params"] = Json::object();
  if (Json& values = document["params"]; values.is_object()) {
    const std::vector<ParamInfo> declared = model.set_up.params();
    values = in_context(file_of(arguments, catalog), [&] { return nested(values, declared); });
    for (const auto& [name, value] : params.items()) set_param(values, declared, name, value);
  }
  if (given.value("clock", "") == "simulation") document.erase("tick_length");
  document.update(given);
}

Experiment experiment_from(const Arguments& arguments, const Catalog& catalog) {
  const std::string place = file_of(arguments, catalog);
  const std::string text = place.empty() ? "" : read_text_file(place);
  const auto read = [&] {
    if (place.empty()) return Json{{"model", arguments.operands()[0]}};
    return arguments.has("one") ? without_sweep(parse_json(text)) : parse_json(text);
  };
  Json document = in_context(place, read);
  apply_options(document, arguments, catalog);
  try {
    Experiment experiment = resolve(document, catalog);
    experiment.files = files_beside(place);
    return experiment;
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

std::ostream& console(const Arguments& arguments) {
  return arguments.has("json") ? std::cerr : std::cout;
}

RunSettings settings_from(const Arguments& arguments, const std::string& db) {
  const auto level = option_value<LogLevel>(arguments, "log-level");
  const auto pace = option_value<double>(arguments, "pace", 0.0, 86400.0);
  const auto log_file = arguments.value("log-file");
  if (log_file) {
    schema::refuse_to_overwrite(*log_file);
    const auto full = [](const std::string& file) {
      return std::filesystem::weakly_canonical(std::filesystem::absolute(file));
    };
    for (const char* suffix : {"", "-wal", "-shm", "-lock"}) {
      if (full(*log_file) == full(db + suffix))
        throw InputError("--log-file names a file of the database");
    }
  }
  const int threads =
      option_value<int>(arguments, "threads", 1, Workers::most).value_or(Workers::cores());
  const bool log_console = arguments.has("log-console");
  // Applied before the set-up so that the options cover it, and again afterwards to override the
  // model.
  const auto apply = [=](Simulation& sim) {
    sim.use_threads(threads);
    if (log_file) sim.log().open(*log_file);
    if (log_file || log_console) sim.log().console = log_console;
    if (level) sim.log().level = *level;
    if (pace) sim.pace(Pacer::Seconds(*pace));
  };
  return {.db = db,
          .provenance = provenance(arguments.words()),
          .console = &console(arguments),
          .before_set_up = apply,
          .after_set_up = apply,
          .on_open = [db](std::int64_t run) { CrashGuard::note_run(db, run); }};
}

void in_foreground(RunController& run, const Arguments& arguments,
                   const std::function<void()>& record) {
  if (isatty(STDERR_FILENO) != 0 && !arguments.has("interactive"))
    run.sim().launch(Progress(run.experiment().ticks));
  const Interruption interruption(&run.sim());
  record();
}

int report(RunController& run, const Arguments& arguments, const Report& more) {
  run.tear_down();
  const RunResult& result = run.result();
  const Experiment& experiment = run.experiment();
  const schema::TickDigest& end = result.last_commit;
  const auto or_null = [](bool known, Report value) { return known ? std::move(value) : Report(); };
  if (!result.error.empty())
    std::cerr << fmt::format("run {} failed: {}\n", result.run, result.error);
  if (arguments.has("json")) {
    Report facts{{"run", result.run},
                 {"db", result.file},
                 {"model", experiment.model->name},
                 {"seed", experiment.seed.value_or(0)},
                 {"status", name_of(result.status)},
                 {"ticks", or_null(end.tick >= 0, end.tick)},
                 {"fingerprint", or_null(!end.digest.empty(), end.digest)},
                 {"error", or_null(!result.error.empty(), result.error)},
                 {"seconds", run.seconds()},
                 {"step_seconds", run.step_seconds()}};
    facts.update(more);
    print_json(facts);
  } else {
    std::cout << fmt::format("run {} {}: {}, seed {}, {} ticks, fingerprint {} ({:.3f} s, {})\n",
                             result.run, name_of(result.status), experiment.model->name,
                             experiment.seed.value_or(0), std::max<Tick>(end.tick, 0),
                             end.digest.empty() ? "unknown" : end.digest, run.seconds(),
                             result.file);
  }
  if (result.status == Status::interrupted) return exit_signalled + Interruption::signal();
  return result.status == Status::finished ? exit_ok : exit_failed;
}

}  // namespace lockstep::detail
