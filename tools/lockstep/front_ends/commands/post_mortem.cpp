// What a program does in the place of one whose model has crashed, or called exit().
#include <iostream>
#include <lockstep/experiments/running/crash_site.hpp>
#include <lockstep/front_ends/commands/running.hpp>

namespace lockstep::detail {

int explain_crash(const CrashGuard::Crash& crash, const Arguments& arguments,
                  const Catalog& catalog) {
  if (crash.run == 0 || crash.db == schema::no_database)
    throw std::runtime_error(place_of_death(crash.tick) + crash.cause);
  std::optional<StoredRun> run(std::in_place, Location{crash.db, std::to_string(crash.run)},
                               schema::Archive(crash.db));
  Report facts{{"run", crash.run}, {"db", crash.db}, {"status", "crashed"}};
  for (const char* column : {"model", "seed", "ticks", "fingerprint", "seconds"})
    facts[column] = to_report(run->value(column));
  const double seconds = number_of(run->value("seconds"));
  const std::optional<Experiment> experiment = experiment_to_trace(*run, catalog);
  run.reset();

  const std::string error = fmt::format(
      "model {}, {}{}", facts.value("model", ""),
      experiment ? find_crash_site(*experiment, crash.tick, seconds) : place_of_death(crash.tick),
      crash.cause);
  std::cerr << fmt::format("run {} crashed: {}\n", crash.run, error);
  schema::Store(crash.db).explain_crash(crash.run, error);
  facts["error"] = error;
  if (arguments.has("json")) print_json(facts);
  return exit_failed;
}

}  // namespace lockstep::detail
