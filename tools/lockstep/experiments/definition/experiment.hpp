// An experiment: all that decides a run and its record, checked and with defaults filled in.
#pragma once

#include <filesystem>
#include <lockstep/experiments/definition/catalog.hpp>

namespace lockstep::detail {

struct WatcherPlan {
  const WatcherType* type;
  Schedule schedule;
  Configurable<Watching>::Configured configured;
};

/// A request that the user sent into a run at the prompt.
struct UserInput {
  Tick tick = 0;
  Address to;
  std::string skill;
  std::string arguments;  ///< JSON.
};

struct Experiment {
  const Model* model = nullptr;
  std::string label;
  std::optional<std::int64_t> seed;
  Tick ticks = never;
  std::optional<Tick> fingerprint_every;  ///< Empty if it depends on the model and the run.
  std::optional<double> tick_length;      ///< In seconds, under the real-time clock alone.
  Configurable<Simulation>::Configured set_up;
  std::vector<WatcherPlan> watchers;
  std::vector<UserInput> inputs;  ///< By tick.
  std::vector<Intervention> interventions{};
  InputFiles::Source files{};  ///< If empty, they are read from the working folder.
};

/// Refuses a catalog in which two models or two types of watcher share a name.
Catalog with_builtin_watchers(Catalog catalog);

/// Reads a file of at most 64 MiB.
std::string read_text_file(const std::filesystem::path& file);

/// Looks for a model's files beside its experiment file, and then in the working folder.
InputFiles::Source files_beside(const std::filesystem::path& experiment_file,
                                const std::filesystem::path& working_folder = {});

/// Contents by path.
using FileCopies = std::map<std::string, std::string>;

/// Takes a file from the copies if it is there.
InputFiles::Source preferring(FileCopies copies, InputFiles::Source otherwise);

bool is_sweep(const Json& document);

/// An experiment file without the keys that make it a sweep.
Json without_sweep(Json document);

const Model& model_of(const Json& document, const Catalog& catalog);

/// Checks the contents of an experiment file. The catalog must outlive the result.
Experiment resolve(const Json& document, const Catalog& catalog);

/// An experiment file with every default filled in, so that it means the same if defaults change.
std::string to_document(const Experiment& experiment);

/// How the watchers that are not built in take their metrics.
Measure measure_of_own_watchers(const Experiment& experiment);

/// A hash that is the same for experiments which differ only in seed, watchers and label. It also
/// covers the text of `further`.
std::string arm_of(Experiment experiment, std::string_view further);

/// The type's own parameters, then `every`, `from` and `to`.
std::vector<ParamInfo> watcher_params(const WatcherType& type);

}  // namespace lockstep::detail
