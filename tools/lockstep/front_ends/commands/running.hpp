// What the commands that run a model share: their options, and how they record and report a run.
#pragma once

#include <lockstep/common/output.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/front_ends/commands/commands.hpp>

namespace lockstep::detail {

inline constexpr Option ticks_option{"ticks", "N",
                                     "Stop at this tick, if the model has not halted"};
inline constexpr Option param_option{"param,p", "NAME=VALUE", "Set a parameter; may be repeated",
                                     true};
inline constexpr Option watch_option{
    "watch", "SPEC",
    "A watcher, as TYPE:KEY=VALUE,KEY=VALUE; may be repeated. These replace the usual watchers",
    true};
inline constexpr Option no_watch_option{"no-watch", nullptr, "Use no watchers"};
inline constexpr Option timeout_option{"timeout", "SECONDS",
                                       "End a run that takes longer, as failed"};
inline constexpr Option jobs_option{"jobs,j", "N",
                                    "How many processes at once (default: all cores)"};

/// These, and then the options for threads, the log and the database.
std::vector<Option> with_process_options(std::vector<Option> own);

/// The same, with those for a new run's label and watchers between them.
std::vector<Option> with_run_options(std::vector<Option> own);

int jobs_of(const Arguments& arguments);

/// 0 if there is none.
double timeout_of(const Arguments& arguments);

/// The experiment file that the first operand names, or nothing if it is meant as a model.
std::string file_of(const Arguments& arguments, const Catalog& catalog);

/// What the options say of watchers and digests, in the form of an experiment file.
Json watching_overrides(const Arguments& arguments, const Catalog& catalog);

/// Changes an experiment file as all the options say.
void apply_options(Json& document, const Arguments& arguments, const Catalog& catalog);

/// The model or file of the first operand, with the options applied.
Experiment experiment_from(const Arguments& arguments, const Catalog& catalog);

RunSettings settings_from(const Arguments& arguments, const std::string& db);

/// Under --json, standard output is for the result alone.
std::ostream& console(const Arguments& arguments);

/// Calls `record` with a line of progress on the terminal. Meanwhile a signal only pauses the run.
void in_foreground(RunController& run, const Arguments& arguments,
                   const std::function<void()>& record);

/// Tears the run down, prints how it ended with `more` in its JSON, and returns the exit code.
int report(RunController& run, const Arguments& arguments, const Report& more);

}  // namespace lockstep::detail
