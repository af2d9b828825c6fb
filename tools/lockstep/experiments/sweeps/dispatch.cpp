#include <iostream>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/sweeps/dispatch.hpp>
#include <thread>

namespace lockstep::detail {
namespace {

class Dispatcher {
 public:
  Dispatcher(std::vector<Job> jobs, const SweepWorkers& workers, schema::Store store,
             const JobRules& rules, const std::function<void(const EndedJob&)>& on_end)
      : store_(std::move(store)), rules_(rules), on_end_(on_end) {
    next_id_ = store_.reserve_ids(std::ssize(jobs));
    for (std::int64_t id = next_id_; Job & job : jobs) {
      job.id = id++;
      waiting_.emplace_hint(waiting_.end(), job.id, std::move(job));
    }
    for (const auto& worker : workers) assignments_.push_back({worker.get()});
  }

  void run() {
    while (std::ranges::any_of(assignments_, &Assignment::is_busy) ||
           (!waiting_.empty() && !is_ending_)) {
      if (Interruption::signal() != 0) end_all(Interruption::signal());
      bool has_news = false;
      for (Assignment& assignment : assignments_)
        has_news = (assignment.is_busy() && take_back(assignment)) || has_news;
      // New jobs go out before deliveries are stored, so that no worker waits for the database.
      for (Assignment& assignment : assignments_) {
        if (!assignment.is_busy() && may_assign()) assign(assignment);
      }
      store_deliveries();
      if (!has_news) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    store_.sync();
  }

 private:
  struct Assignment {
    SweepWorker* worker;
    std::vector<Job> jobs{};
    std::size_t most_jobs = 1;  // It follows how many the worker did last time.

    [[nodiscard]] bool is_busy() const { return !jobs.empty(); }
  };

  struct Done {
    std::vector<Job> jobs;
    schema::Spool spool;
  };

  // Deliveries that wait for an earlier one each keep a file open, so they must be few.
  [[nodiscard]] bool may_assign() const {
    return !is_ending_ && !waiting_.empty() &&
           (done_.size() < 100 + assignments_.size() ||
            waiting_.begin()->first < done_.begin()->first);
  }

  void assign(Assignment& assignment) {
    const auto idle = std::ranges::count_if(assignments_, std::not_fn(&Assignment::is_busy));
    const std::size_t sharers = std::min(assignments_.size(), static_cast<std::size_t>(idle) + 1);
    const std::size_t count =
        std::clamp<std::size_t>(waiting_.size() / sharers, 1, assignment.most_jobs);
    while (assignment.jobs.size() < count && !waiting_.empty()) {
      const bool follows =
          assignment.jobs.empty() || waiting_.begin()->first == assignment.jobs.back().id + 1;
      if (rules_.stop_on_failure && !follows) break;
      Job job = std::move(waiting_.extract(waiting_.begin()).mapped());
      // With stop_on_failure, runs are stored in order, so the twin is looked for only when
      // storing.
      const auto twin = rules_.stop_on_failure ? std::nullopt
                                               : store_.twin(rules_.provenance.build_id, job.place);
      twin ? on_end_({std::move(job), *twin}) : assignment.jobs.push_back(std::move(job));
    }
    if (assignment.is_busy()) assignment.worker->assign(assignment.jobs);
  }

  bool take_back(Assignment& assignment) {
    constexpr std::size_t most_at_once = 1000;
    std::optional<SweepWorker::Delivery> delivery = assignment.worker->collect();
    if (!delivery) return false;
    if (delivery->keeps_state && !std::exchange(keeps_state_, true)) {
      std::cerr << "A run came out differently after other runs than alone, so each now gets a "
                   "process of its own. The model keeps state between runs, as in a file or a "
                   "system library, or is not reproducible.\n";
    }
    std::vector<Job> jobs = std::exchange(assignment.jobs, {});
    for (const Job& job : std::span(jobs).subspan(delivery->done)) waiting_.emplace(job.id, job);
    assignment.most_jobs = std::clamp<std::size_t>(
        delivery->done * (delivery->done == jobs.size() ? 4 : 1), 1, most_at_once);
    jobs.resize(delivery->done);
    if (const std::int64_t first = jobs.empty() ? 0 : jobs[0].id; first != 0)
      done_.emplace(first, Done{std::move(jobs), std::move(delivery->spool)});
    return true;
  }

  void store_deliveries() {
    while (!done_.empty() && !has_stopped_) {
      if (rules_.stop_on_failure && done_.begin()->first != next_id_) return;
      const Done done = std::move(done_.extract(done_.begin()).mapped());
      next_id_ = done.jobs.back().id + 1;
      for (std::size_t index = 0; const schema::Ending& ending : store_.add_runs(done.spool)) {
        on_end_({done.jobs[index++], ending});
        has_stopped_ = has_stopped_ || (rules_.stop_on_failure && !ending.error.empty());
      }
    }
    if (!has_stopped_) return;
    is_ending_ = true;
    for (Assignment& assignment : assignments_) {
      if (assignment.worker->abandon()) assignment.jobs.clear();
    }
  }

  void end_all(int signal) {
    if (std::exchange(is_ending_, true)) return;
    for (const Assignment& assignment : assignments_) assignment.worker->interrupt(signal);
  }

  schema::Store store_;
  const JobRules& rules_;
  const std::function<void(const EndedJob&)>& on_end_;
  std::map<std::int64_t, Job> waiting_;
  std::vector<Assignment> assignments_;
  std::map<std::int64_t, Done> done_;  // By their first ids.
  std::int64_t next_id_ = 0;           // To be stored, if they go in order.
  bool is_ending_ = false;
  bool has_stopped_ = false;
  bool keeps_state_ = false;
};

}  // namespace

void dispatch(std::vector<Job> jobs, const SweepWorkers& workers, const schema::Store& store,
              const JobRules& rules, const std::function<void(const EndedJob&)>& on_end) {
  Dispatcher(std::move(jobs), workers, store, rules, on_end).run();
}

}  // namespace lockstep::detail
