#include <lockstep/experiments/sweeps/remote.hpp>
#include <lockstep/experiments/sweeps/reuse.hpp>
#include <lockstep/experiments/sweeps/sweep.hpp>

namespace lockstep::detail {
namespace {

Plan plan_in_file(const std::string& file, const Json& document, const Catalog& catalog) {
  Plan plan = in_context(file, [&] { return Plan(document, catalog); });
  plan.files = files_beside(file);
  return plan;
}

// Has the plan read its set-ups' files from copies, so that all its runs see the same content.
FileCopies freeze_files(Plan& plan, const PlanCheck& check) {
  FileCopies files;
  for (const std::string& path : check.files) files[path] = plan.files(path);
  plan.files = preferring(files, plan.files);
  return files;
}

}  // namespace

Sweep::Sweep(Json document, const Catalog& catalog, Options options)
    : document_(std::move(document)),
      options_(std::move(options)),
      plan_(plan_in_file(options_.rules.file, document_, catalog)),
      check_(
          in_context(options_.rules.file,
                     [&] { return PlanCheck(plan_, options_.processes, options_.rules.timeout); })),
      files_(freeze_files(plan_, check_)),
      backlog_(plan_, check_, options_.db, options_.share) {}

std::string Sweep::reuse_runs(const Catalog& catalog, bool check) {
  Reuse reuse(plan_, backlog_.jobs, options_.db, options_.share.build_id, catalog);
  std::string lines = check ? reuse.check(options_.processes, options_.rules.timeout) : "";
  reused_ = reuse.take_from(backlog_);
  return lines;
}

void Sweep::start_workers(Cluster* cluster) {
  workers_.resize(options_.processes);
  for (auto& worker : workers_) worker = std::make_unique<LocalWorker>(plan_, options_.rules);
  for (int rank = 1; cluster != nullptr && rank < cluster->size(); ++rank)
    workers_.push_back(enlist(*cluster, rank, document_, options_.rules, files_));
}

void Sweep::store_plan(schema::Store& store) const {
  store.require_free(check_.series);
  store.plan(options_.share.build_id, check_.arms, plan_.seeds());
  if (!reused_.empty()) store.reuse(options_.share.build_id, reused_);
  if (!backlog_.outranked.empty()) store.renew(backlog_.outranked);
}

void Sweep::run(const schema::Store& store, const std::function<void(const EndedJob&)>& on_end) {
  if (options_.rules.stop_on_failure && !backlog_.failures.empty()) {
    std::erase_if(backlog_.jobs,
                  [&](const Job& job) { return job.order() > backlog_.failures[0].job.order(); });
  }
  dispatch(std::move(backlog_.jobs), workers_, store, options_.rules, on_end);
}

std::set<std::string> Sweep::changed_files(const schema::Store& store) const {
  return files_changed_under(check_, store.name(), options_.share.build_id);
}

}  // namespace lockstep::detail
