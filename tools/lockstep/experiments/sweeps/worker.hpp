// A worker takes some of a sweep's jobs, and brings back a spool with the runs that it has done.
#pragma once

#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/sweeps/job_runner.hpp>

namespace lockstep::detail {

class SweepWorker {
 public:
  struct Delivery {
    std::size_t done = 0;      ///< How many of the first jobs the spool holds.
    bool keeps_state = false;  ///< As in WorkerHistory.
    schema::Spool spool{};
  };

  SweepWorker() = default;
  SweepWorker(const SweepWorker&) = delete;
  SweepWorker& operator=(const SweepWorker&) = delete;
  virtual ~SweepWorker() = default;

  /// The jobs ascend by id.
  virtual void assign(const std::vector<Job>& jobs) = 0;

  /// Empty while the worker is still busy.
  virtual std::optional<Delivery> collect() = 0;

  /// Has the present run end at a whole tick.
  virtual void interrupt(int signal) = 0;

  /// Drops the worker's jobs at once. If it cannot, it returns false, and they must still be
  /// collected.
  virtual bool abandon() { return false; }
};

/// Does each assignment in a child process.
class LocalWorker final : public SweepWorker {
 public:
  LocalWorker(const Plan& plan, JobRules rules) : plan_(plan), rules_(std::move(rules)) {}

  void assign(const std::vector<Job>& jobs) override;
  std::optional<Delivery> collect() override;
  void interrupt(int signal) override;
  bool abandon() override;

 private:
  const Plan& plan_;
  JobRules rules_;
  Shared<WorkerHistory> history_;
  std::optional<schema::Spool> spool_;
  std::optional<Child> child_;
};

}  // namespace lockstep::detail
