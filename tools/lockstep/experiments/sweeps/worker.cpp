#include <lockstep/experiments/sweeps/worker.hpp>

namespace lockstep::detail {

void LocalWorker::assign(const std::vector<Job>& jobs) {
  spool_.emplace();
  child_.emplace([&] { return std::to_string(run_jobs(plan_, rules_, jobs, *spool_, *history_)); });
}

std::optional<SweepWorker::Delivery> LocalWorker::collect() {
  const std::optional<Child::End> end = child_->poll();
  if (!end) return std::nullopt;
  child_.reset();
  // No model runs in this child itself, so the fault is not one run's.
  if (!end->crash.empty()) throw std::runtime_error("a worker has failed: " + end->crash);
  return Delivery{std::stoull(end->result), history_->keeps_state, *std::move(spool_)};
}

void LocalWorker::interrupt(int signal) {
  if (child_) child_->signal(signal);
}

bool LocalWorker::abandon() {
  child_.reset();
  return true;
}

}  // namespace lockstep::detail
