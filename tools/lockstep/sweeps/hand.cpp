#include <iostream>
#include <lockstep/cli/interruption.hpp>
#include <lockstep/experiment/execution.hpp>
#include <lockstep/schema/run_writer.hpp>
#include <lockstep/sweeps/hand.hpp>

namespace lockstep {
namespace {

using schema::Store;

struct Assignment {
  Experiment experiment;
  RunSettings settings;

  Assignment(Experiment arm, const Plan& plan, const Job& job, const Store& store,
             const schema::Provenance& provenance)
      : experiment(std::move(arm)),
        settings{.db = {},
                 .provenance = provenance,
                 .console = &std::cerr,
                 .store = store,
                 .id = job.id,
                 .sweep = job.place} {
    experiment.seed = plan.seed_of(job.place.replicate - 1);
  }

  // For a run that did not get through its set-up.
  void store_without_ticks(const std::string& status, const std::string& error) const {
    schema::RunWriter writer(*settings.store, inputs_of(experiment, settings), {});
    writer.commit({}, 0);
    writer.end(status, error);
  }

  void run() const {
    std::optional<Execution> execution;
    try {
      execution.emplace(experiment, settings);
    } catch (...) {
      return store_without_ticks("failed", "set-up: " + current_cause());
    }
    Interruption::follow(&execution->sim());
    const RunResult result = execution->record([&] {
      while (!execution->run()) {
        if (Interruption::signal() != 0) return Status::interrupted;
      }
      return Status::finished;
    });
    Interruption::follow(nullptr);
    // Not even this error may be in the file, so the parent is to note it.
    if (result.error.starts_with("cannot store")) throw std::runtime_error(result.error);
  }
};

}  // namespace

void LocalHand::assign(const std::vector<Job>& jobs, const std::string& file) {
  jobs_ = jobs;
  file_ = file;
  child_.emplace([this] { return std::to_string(work()); });
}

std::size_t LocalHand::work() const {
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(400);
  const Store store(file_, schema::FileKind::scratch);
  std::optional<Experiment> arm;
  std::size_t done = 0;
  for (const Job& job : jobs_) {
    if (Interruption::signal() != 0 || (done > 0 && std::chrono::steady_clock::now() > end)) break;
    if (done == 0 || job.arm != jobs_[done - 1].arm) arm = plan_.experiment(job.arm);
    Assignment(*arm, plan_, job, store, provenance_).run();
    ++done;
  }
  return done;
}

std::optional<std::size_t> LocalHand::collect() {
  const std::optional<Child::End> end = child_->poll();
  if (!end) return std::nullopt;
  child_.reset();
  return end->crash.empty() ? std::stoull(end->result) : salvage(end->crash);
}

std::size_t LocalHand::salvage(const std::string& crash) const {
  Store store(file_, schema::FileKind::scratch);
  const auto next = std::ranges::upper_bound(jobs_, store.last_id(), {}, &Job::id);
  const std::size_t stored = next - jobs_.begin();
  if (store.explain_crashes(crash) || next == jobs_.end()) return stored;
  Assignment(plan_.experiment(next->arm), plan_, *next, store, provenance_)
      .store_without_ticks("crashed", crash);
  return stored + 1;
}

void LocalHand::interrupt(int signal) {
  if (child_) child_->signal(signal);
}

}  // namespace lockstep
