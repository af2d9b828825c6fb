// One sweep, from the check of its plan to its last stored run.
#pragma once

#include <lockstep/experiments/processes/cluster.hpp>
#include <lockstep/experiments/sweeps/dispatch.hpp>

namespace lockstep::detail {

class Sweep {
 public:
  struct Options {
    std::string db;
    JobRules rules;
    Backlog::Rules share;
    int processes = 1;
  };

  /// Checks the plan in `document`, and finds the runs that the database lacks. It writes nothing.
  Sweep(Json document, const Catalog& catalog, Options options);
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;
  ~Sweep() = default;

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Backlog& backlog() const { return backlog_; }

  /// Lets runs of other builds stand for jobs. With `check`, reruns of some must give the same, and
  /// the result has a line on each build.
  std::string reuse_runs(const Catalog& catalog, bool check);

  /// Starts the workers, with one on each other rank if there is a cluster.
  void start_workers(Cluster* cluster);

  /// Notes the plan and the reused runs in the store.
  void store_plan(schema::Store& store) const;

  /// Does the backlog's jobs. `on_end` gets each one once its run is stored.
  void run(const schema::Store& store, const std::function<void(const EndedJob&)>& on_end);

  /// After run(): the input files whose content has changed during the sweep.
  [[nodiscard]] std::set<std::string> changed_files(const schema::Store& store) const;

 private:
  Json document_;
  Options options_;
  Plan plan_;
  PlanCheck check_;
  FileCopies files_;
  Backlog backlog_;
  std::vector<std::pair<std::int64_t, schema::SweepPlace>> reused_;
  SweepWorkers workers_;
};

}  // namespace lockstep::detail
