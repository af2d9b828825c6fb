#include <fmt/core.h>

#include <future>
#include <iostream>
#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/processes/interruption.hpp>
#include <lockstep/experiments/processes/lasting_state.hpp>
#include <lockstep/experiments/running/crash_site.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/experiments/sweeps/job_runner.hpp>

namespace lockstep::detail {
namespace {

using JobClock = std::chrono::steady_clock;

// Short enough that the jobs are shared out evenly, and that a kill loses little.
constexpr std::chrono::milliseconds time_slice(400);

// Above this, a process for each run costs about a tenth more.
constexpr double tiny_run_seconds = 0.005;

// How far a child process has got with its jobs. It is shared memory, because the child may die.
struct ProcessProgress {
  std::size_t done = 0;
  std::int64_t spooled = 0;  // The size of the spool after those.
  double seconds = 0;
  std::uint64_t last_result = 0;  // A hash of all that the last of them gave.
  Status last_status = Status::finished;
  bool changed_state = false;
};

struct ProcessResult : ProcessProgress {
  Child::End end;
};

std::uint64_t hash_of_result(const RunResult& result, const Recorder& recorder) {
  std::string text = fmt::format("{} {} {}", result.last_commit.digest, result.error,
                                 recorder.history().value_or(0));
  for (const auto& [name, value] : recorder.final_metrics())
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (std::is_arithmetic_v<T>) text += std::to_string(word_of(held));
        },
        value);
  return hash_text(text);
}

class JobRunner {
 public:
  JobRunner(const Plan& plan, const JobRules& rules, WorkerHistory& history)
      : plan_(plan), rules_(rules), history_(history) {}

  std::size_t work(std::span<const Job> jobs, schema::Spool& spool) {
    std::size_t done = 0;
    while (done < jobs.size() && !must_stop_ && Interruption::signal() == 0) {
      const bool is_alone = !may_share() || done + 1 == jobs.size() || died_in_shared_process_;
      done += is_alone ? run_alone(jobs[done], spool) : run_together(jobs.subspan(done), spool);
      must_stop_ = must_stop_ || (done > 0 && is_over() && !died_in_shared_process_);
    }
    return done;
  }

 private:
  std::size_t run_alone(const Job& job, schema::Spool& spool) {
    const auto begun = JobClock::now();
    const ProcessResult process = run_in_process({&job, 1}, spool);
    if (process.done == 0)
      store_crash(job, process.end, seconds_since(begun), spool, process.spooled);
    if (std::exchange(died_in_shared_process_, false) && process.done == 1 &&
        process.last_status != Status::interrupted)
      history_.keeps_state = true;
    must_stop_ =
        rules_.stop_on_failure && (process.done == 0 || process.last_status == Status::failed);
    return 1;
  }

  std::size_t run_together(std::span<const Job> jobs, schema::Spool& spool) {
    const std::int64_t start = spool.size();
    const ProcessResult process = run_in_process(jobs, spool);
    history_.changes_state = process.changed_state;
    if (process.done > 0 && !is_same_alone(jobs[process.done - 1], process)) {
      history_.keeps_state = Interruption::signal() == 0;
      spool.truncate(start);
      return 0;
    }
    // A run that died in a shared process is repeated alone, to see whether it was at fault.
    spool.truncate(process.spooled);
    died_in_shared_process_ = !process.end.crash.empty();
    must_stop_ = rules_.stop_on_failure && process.last_status == Status::failed;
    return process.done;
  }

  [[nodiscard]] bool is_over() const { return JobClock::now() > end_; }

  [[nodiscard]] bool may_share() const {
    return LastingState::can_be_watched() && !history_.changes_state && !history_.keeps_state &&
           history_.seconds <= tiny_run_seconds * static_cast<double>(history_.runs);
  }

  ProcessResult run_in_process(std::span<const Job> jobs, schema::Spool& spool,
                               bool quietly = false) {
    const Shared<ProcessProgress> progress;
    progress->spooled = spool.size();
    Child child([&] {
      if (quietly) Child::keep_quiet();
      const auto work = [&] { run_in_turn(jobs, spool, *progress); };
      jobs.size() == 1 ? work() : std::async(std::launch::async, work).get();  // For LastingState.
      return "";
    });
    std::optional<Child::End> end;
    for (bool passed_on = false; !(end = child.poll(20));) {
      if (Interruption::signal() != 0 && !std::exchange(passed_on, true))
        child.signal(Interruption::signal());
    }
    history_.seconds += progress->seconds;
    history_.runs += progress->done;
    return {*progress, *std::move(end)};
  }

  void run_in_turn(std::span<const Job> jobs, schema::Spool& spool,
                   ProcessProgress& progress) const {
    const auto begun = JobClock::now();
    std::optional<LastingState> state;
    std::optional<Experiment> experiment;
    for (const Job& job : jobs) {
      Child::allow_seconds(rules_.timeout);
      if (progress.done == 0 || job.arm != jobs[progress.done - 1].arm)
        experiment = plan_.experiment(job.arm);
      experiment->seed = plan_.seed_of(job.replicate());
      if (jobs.size() > 1 && !state) state.emplace();
      const auto [status, result] = run(*experiment, settings_for(job, spool));
      progress = {progress.done + 1,
                  spool.size(),
                  seconds_since(begun),
                  result,
                  status,
                  state && state->has_changed()};
      const bool must_stop = rules_.stop_on_failure && status == Status::failed;
      if (progress.changed_state || must_stop || is_over() || Interruption::signal() != 0) break;
    }
  }

  [[nodiscard]] RunSettings settings_for(const Job& job, schema::Spool& spool) const {
    return {.db = {},
            .provenance = rules_.provenance,
            .console = &std::cerr,
            .experiment_file = rules_.file,
            .spool = &spool,
            .id = job.id,
            .sweep = job.place};
  }

  static std::pair<Status, std::uint64_t> run(const Experiment& experiment,
                                              const RunSettings& settings) {
    RunController controller(experiment, settings);
    try {
      controller.set_up();
    } catch (...) {
      const std::string error = "set-up: " + current_cause();
      store_without_ticks(experiment, settings, "failed", {schema::ErrorKind::set_up, error});
      return {Status::failed, hash_text(error)};
    }
    Interruption::follow(&controller.sim());
    controller.open();
    controller.run_to_end();
    Interruption::follow(nullptr);
    const RunResult& result = controller.result();
    // The spool may not even hold this error, so the parent process must store it.
    if (result.error_kind == schema::ErrorKind::storage) throw std::runtime_error(result.error);
    return {result.status, hash_of_result(result, controller.recorder())};
  }

  static void store_without_ticks(const Experiment& experiment, const RunSettings& settings,
                                  const std::string& status, const schema::Failure& failure) {
    const auto sink = settings.spool->add_run(inputs_of(experiment, settings), {});
    sink->commit({}, 0);
    sink->end(status, failure, schema::wall_time());
  }

  // After a signal there is no time for this check, so the shared process's runs are dropped.
  bool is_same_alone(const Job& job, const ProcessResult& process) {
    if (process.last_status == Status::interrupted) return false;
    schema::Spool nowhere;
    const ProcessResult alone = run_in_process({&job, 1}, nowhere, true);
    return alone.done == 1 && alone.last_result == process.last_result;
  }

  void store_crash(const Job& job, const Child::End& end, double seconds, schema::Spool& spool,
                   std::int64_t start) {
    history_.seconds += seconds;
    ++history_.runs;
    const Experiment experiment = plan_.experiment(job.arm, job.replicate());
    const Tick tick = end.position.tick;
    const std::string error =
        end.timed_out ? fmt::format("model {}, {}{}", experiment.model->name, place_of_death(tick),
                                    timeout_error(rules_.timeout))
        : tick == ModelPosition::no_model
            ? end.crash
            : fmt::format("model {}, {}{}", experiment.model->name,
                          find_crash_site(experiment, tick, seconds), end.crash);
    const char* const status = end.timed_out ? "failed" : "crashed";
    const schema::Failure failure{
        end.timed_out ? schema::ErrorKind::timeout : schema::ErrorKind::crash, error};
    if (!spool.end_run_at(start, status, failure))
      store_without_ticks(experiment, settings_for(job, spool), status, failure);
  }

  const Plan& plan_;
  const JobRules& rules_;
  WorkerHistory& history_;
  bool died_in_shared_process_ = false;
  bool must_stop_ = false;
  JobClock::time_point end_ = JobClock::now() + time_slice;
};

}  // namespace

std::size_t run_jobs(const Plan& plan, const JobRules& rules, std::span<const Job> jobs,
                     schema::Spool& spool, WorkerHistory& history) {
  return JobRunner(plan, rules, history).work(jobs, spool);
}

}  // namespace lockstep::detail
