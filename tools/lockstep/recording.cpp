#include <iostream>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/experiments/running/execution.hpp>
#include <lockstep/recording.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

void already_set_up(Simulation& /*sim*/) {}

struct StateOwner : Watcher {
  std::shared_ptr<void> kept;
};

Experiment experiment_of(const Simulation& sim, const Recording::Options& options,
                         const Catalog& catalog) {
  Json document{{"model", options.model},
                {"label", options.label},
                {"seed", sim.seed()},
                {"watchers", options.watchers}};
  if (options.fingerprint_every) document["fingerprint_every"] = *options.fingerprint_every;
  Experiment experiment = resolve(document, catalog);
  experiment.set_up.params = options.params.texts;
  return experiment;
}

}  // namespace

struct Recording::State {
  State(Simulation& sim, const Options& options)
      : catalog(with_builtin_watchers(
            {{{.name = options.model, .set_up = already_set_up}}, options.watcher_types})),
        experiment(experiment_of(sim, options, catalog)),
        recorder(sim, digest_plan_of(experiment, sim)),
        watching(sim, recorder, std::cout) {}

  Catalog catalog;
  Experiment experiment;
  Recorder recorder;
  Watching watching;
};

Recording::Recording(Simulation& sim, const std::filesystem::path& db, const Options& options)
    : sim_(sim) {
  if (sim.started()) {
    throw std::logic_error("a recording begins before the first step; watchers can take `from`");
  }
  require_utf8(options.model);
  require_utf8(options.label);
  try {
    const auto state = std::make_shared<State>(sim, options);
    state_ = state.get();
    sim.watch(StateOwner{{}, state});
    attach_watchers(state_->experiment, state_->watching);
    schema::RunInputs inputs =
        inputs_of(state_->experiment, {.db = db, .provenance = provenance({})});
    inputs.reproducible = !sim.realtime();
    state_->recorder.open(schema::Store(db), inputs);
    open_ = true;
  } catch (...) {
    sim.halt();
    throw;
  }
}

Recording::~Recording() {
  try {
    if (open_) end(Status::interrupted);
  } catch (...) {
    std::cerr << "cannot close the recording: " << current_cause() << '\n';
  }
}

void Recording::commit() {
  if (!open_ || sim_.failed()) throw std::logic_error("the run has ended");
  sim_.start();
  state_->recorder.commit();
}

RunResult Recording::close() {
  if (!open_) throw std::logic_error("the recording is closed");
  RunResult result = end(Status::finished);
  if (result.status == Status::failed) throw RunError(result.error);
  return result;
}

RunResult Recording::end(Status status) {
  open_ = false;
  Recorder& recorder = state_->recorder;
  const std::string error =
      sim_.error().empty() ? "" : "model " + state_->experiment.model->name + ", " + sim_.error();
  if (sim_.failed()) return recorder.fail(error);
  if (!error.empty()) return recorder.close(Status::failed, error);
  // So that the stored experiment ends where this run did.
  state_->experiment.ticks = sim_.now();
  recorder.amend(to_document(state_->experiment));
  return recorder.close(status);
}

}  // namespace lockstep
