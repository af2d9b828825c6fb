#include <iostream>
#include <lockstep/experiments/processes/provenance.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/recording.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

void already_set_up(Simulation& /*sim*/) {}

struct StateOwner : Watcher {
  std::shared_ptr<void> kept;
};

detail::Experiment experiment_of(const Simulation& sim, const Recording::Options& options,
                                 const Catalog& catalog) {
  detail::Json document{{"model", options.model},
                        {"label", options.label},
                        {"seed", sim.seed()},
                        {"watchers", options.watchers}};
  if (options.fingerprint_every) document["fingerprint_every"] = *options.fingerprint_every;
  detail::Experiment experiment = detail::resolve(document, catalog);
  experiment.set_up.params = options.params.texts;
  return experiment;
}

}  // namespace

struct Recording::State {
  State(Simulation& sim, const std::filesystem::path& db, const Options& options)
      : catalog(detail::with_builtin_watchers(
            {{{.name = options.model, .set_up = already_set_up}}, options.watcher_types})),
        run(experiment_of(sim, options, catalog), {.db = db, .provenance = detail::provenance({})},
            &sim) {}

  Catalog catalog;
  detail::RunController run;
};

Recording::Recording(Simulation& sim, const std::filesystem::path& db, const Options& options)
    : sim_(sim) {
  if (sim.started()) {
    throw std::logic_error("a recording begins before the first step; watchers can take `from`");
  }
  detail::require_utf8(options.model);
  detail::require_utf8(options.label);
  try {
    const auto state = std::make_shared<State>(sim, db, options);
    state_ = state.get();
    sim.watch(StateOwner{{}, state});
    state_->run.set_up();
    state_->run.open();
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
    std::cerr << "cannot close the recording: " << detail::current_cause() << '\n';
  }
}

void Recording::commit() {
  if (!state_->run.is_recording() || sim_.failed()) throw std::logic_error("the run has ended");
  sim_.start();
  state_->run.execute(detail::CommitTicks{});
  if (!state_->run.is_recording()) throw RunError(state_->run.result().error);
}

RunResult Recording::close() {
  if (!open_) throw std::logic_error("the recording is closed");
  RunResult result = end(Status::finished);
  if (result.status == Status::failed) throw RunError(result.error);
  return result;
}

const RunResult& Recording::end(Status status) {
  open_ = false;
  if (state_->run.is_recording()) state_->run.execute(detail::EndHere{status});
  return state_->run.result();
}

}  // namespace lockstep
