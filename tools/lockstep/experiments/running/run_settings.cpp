#include <lockstep/experiments/definition/parameters.hpp>
#include <lockstep/experiments/running/run_settings.hpp>

namespace lockstep::detail {

schema::RunInputs inputs_of(const Experiment& experiment, const RunSettings& settings) {
  schema::RunInputs inputs{.model = experiment.model->name,
                           .label = experiment.label,
                           .seed = experiment.seed.value_or(0),
                           .experiment = to_document(experiment),
                           .provenance = settings.provenance,
                           .replay_of = settings.replay_of,
                           .id = settings.id,
                           .sweep = settings.sweep,
                           .experiment_file = settings.experiment_file};
  for (const auto& [name, value] : experiment.set_up.params) {
    inputs.params.emplace_back(name, sql_value_of(value));
  }
  return inputs;
}

}  // namespace lockstep::detail
