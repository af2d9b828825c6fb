#include <lockstep/experiments/running/replay.hpp>

namespace lockstep::detail {

RunReplay::RunReplay(const StoredRun& original)
    : name(original.name()),
      id(original.id()),
      last_tick(original.last_tick()),
      check(original),
      uuid_(original.text("uuid")),
      has_finished_(original.text("status") == "finished"),
      must_fail_(original.error_kind() == schema::ErrorKind::model) {}

void RunReplay::confine(Experiment& experiment, Tick from, std::optional<Tick> to) const {
  const Tick end = std::max<Tick>(last_tick, 0) + (must_fail_ ? 1 : 0);
  if (to || !has_finished_) experiment.ticks = std::min(experiment.ticks, to.value_or(end));
  std::erase_if(experiment.interventions,
                [&](const Intervention& change) { return change.tick > experiment.ticks; });
  for (WatcherPlan& watcher : experiment.watchers)
    watcher.schedule.from = std::max<Tick>(watcher.schedule.from, from);
  std::erase_if(experiment.watchers, [](const WatcherPlan& watcher) {
    return watcher.schedule.from > watcher.schedule.to;
  });
}

RunSettings RunReplay::settings(RunSettings base) {
  base.replay_of = uuid_;
  base.check = &check;
  return base;
}

void RunReplay::record(RunController& run) {
  const Tick end = std::min(run.experiment().ticks, last_tick);
  run.open();
  if (run.is_recording()) run.attempt([&] { run_past(end, run); });
  if (run.result().error_kind == schema::ErrorKind::model && run.sim().failed() &&
      run.sim().now() < end)
    check.divergence = {Divergence::Reason::ending, run.sim().now() + 1};
}

// The clock is made to stop at each digest, as the original's did. One more tick is then tried, to
// see that the model ends where the original did.
void RunReplay::run_past(Tick end, RunController& run) {
  for (const Tick tick : check.ticks()) {
    if (tick <= end && !run.run_to(tick)) return;
  }
  if (!run.run_to(end)) return;
  if (run.sim().now() < end) check.depart(run.sim().now() + 1, "the model has halted");
  if (!run.run_to(end + 1)) return;
  if (run.sim().now() > end)
    check.depart(end + 1, must_fail_ ? "the model does not fail" : "the model goes on");
  run.execute(EndRun{});
}

}  // namespace lockstep::detail
