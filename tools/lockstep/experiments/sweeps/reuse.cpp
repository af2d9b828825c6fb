#include <fmt/core.h>

#include <lockstep/experiments/processes/child.hpp>
#include <lockstep/experiments/running/run_controller.hpp>
#include <lockstep/experiments/stored/digest_check.hpp>
#include <lockstep/experiments/sweeps/reuse.hpp>

namespace lockstep::detail {
namespace {

std::uint64_t key_of(Experiment experiment, const std::string& study) {
  experiment.seed.reset();
  experiment.fingerprint_every.reset();
  return hash_text(to_document(experiment) + study);
}

// Reading an old experiment fills in the parameters that have been added since.
std::optional<std::uint64_t> key_of(const schema::Archive& archive, std::int64_t run,
                                    const Catalog& catalog) {
  try {
    return key_of(resolve(Json::parse(archive.experiment(run)), catalog), archive.study(run));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Ten reruns seldom miss a change that shows in a third of the runs. A plan of up to 20 arms gets
// one for each arm.
std::size_t sample_size(std::size_t runs, std::size_t arms) {
  return std::min(runs, std::max({std::clamp<std::size_t>(runs / 2, 3, 10),
                                  std::min<std::size_t>(arms, 20), runs / 20}));
}

std::string rerun(const Experiment& experiment, DigestCheck& check,
                  const schema::NamedValues& metrics) {
  std::ostream nowhere(nullptr);
  RunController run(experiment, {.db = schema::no_database,
                                 .console = &nowhere,
                                 .after_set_up = [](Simulation& sim) { sim.log().console = false; },
                                 .check = &check});
  run.set_up();
  run.open();
  run.run_to_end();
  const RunResult& result = run.result();
  const std::vector<Tick> stops = check.ticks();
  if (check.divergence) return check.departure;
  if (!result.error.empty()) return result.error;
  if (check.checked < stops.size() || (!stops.empty() && result.last_commit.tick != stops.back()))
    return "a rerun does not stop at the same ticks";
  const auto is_same = [](const auto& a, const auto& b) {
    const double left = number_of(a.second);
    const double right = number_of(b.second);
    return a.first == b.first && (left == right || (std::isnan(left) && std::isnan(right)));
  };
  return std::ranges::equal(run.recorder().final_metrics(), metrics, is_same)
             ? ""
             : "a rerun has other final metrics";
}

}  // namespace

Reuse::Reuse(const Plan& plan, const std::vector<Job>& jobs, const std::string& db,
             const std::string& build_id, const Catalog& catalog)
    : plan_(plan), db_(db) {
  if (schema::is_blank(db)) return;
  std::map<std::pair<std::uint64_t, std::int64_t>, const Job*> wanted;  // By key and seed.
  std::set<std::int64_t> seeds;
  std::map<std::size_t, std::uint64_t> keys;
  for (const Job& job : jobs) {
    if (job.place.last_try != 0) continue;  // This build's failure stands until it does better.
    if (!keys.contains(job.arm)) keys[job.arm] = key_of(plan.experiment(job.arm), job.place.study);
    wanted[{keys[job.arm], *seeds.insert(plan.seed_of(job.replicate())).first}] = &job;
  }

  const schema::Archive archive(db);
  auto files = files_by_run(archive);
  CurrentFiles current(plan.files);
  const auto has_changed_file = [&](const PooledRun& run) {
    return files.contains(run.id) && std::ranges::any_of(files[run.id], [&](const auto& file) {
             return current.digest_of(file.first) != file.second;
           });
  };
  std::vector<Pool> pools = pools_of(archive);
  std::ranges::sort(pools, std::greater(), &Pool::ran_at);
  for (const Pool& pool : pools) {
    if (!pool.is_swept || pool.build == build_id ||
        std::ranges::any_of(pool.runs, has_changed_file))
      continue;
    for (const PooledRun& run : pool.runs) {
      if (run.id == 0 || !seeds.contains(run.seed)) continue;
      const std::optional<std::uint64_t> key = key_of(archive, run.id, catalog);
      const auto job = key ? wanted.extract({*key, run.seed}) : decltype(wanted)::node_type();
      if (job && run.has_finished()) by_build_[pool.build].push_back({*job.mapped(), run.id});
    }
  }
  for (std::vector<Match>& matches : by_build_ | std::views::values)
    std::ranges::sort(matches, {}, [](const Match& match) { return match.job.order(); });
}

std::string Reuse::check(int processes, double timeout) {
  std::string lines;
  for (auto& [build, matches] : by_build_) {
    std::set<std::size_t> arms;
    for (const Match& match : matches) arms.insert(match.job.arm);
    const std::size_t count = sample_size(matches.size(), arms.size());
    std::vector<Match> sample;
    // One from each equal stretch of the plan, and not always its first replicate.
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t first = i * matches.size() / count;
      sample.push_back(matches[first + (i % (((i + 1) * matches.size() / count) - first))]);
    }
    const std::string departure = departure_in(sample, processes, timeout);
    lines += departure.empty()
                 ? fmt::format("{} runs of build {} are reused: {} reruns gave the same.\n",
                               matches.size(), short_build(build), count)
                 : fmt::format("The {} runs of build {} are not reused, but done again: {}.\n",
                               matches.size(), short_build(build), departure);
    if (!departure.empty()) matches.clear();
  }
  return lines;
}

std::string Reuse::departure_in(const std::vector<Match>& sample, int processes,
                                double timeout) const {
  std::deque<DigestCheck> checks;
  std::vector<schema::NamedValues> metrics;
  {
    const schema::Archive archive(db_);
    for (const Match& match : sample) {
      checks.emplace_back(StoredRun({db_, std::to_string(match.run)}, archive), false);
      schema::NamedValues& values = metrics.emplace_back();
      for (schema::Rows& rows = archive.final_values({match.run}); rows.next();)
        values.emplace_back(rows.text(0), rows.value(1));
    }
  }
  const auto work = [&](std::size_t index) {
    Child::allow_seconds(timeout);
    const Job& job = sample[index].job;
    return rerun(plan_.experiment(job.arm, job.replicate()), checks[index], metrics[index]);
  };
  std::string departure;
  in_children(sample.size(), processes, work, [&](std::size_t /*index*/, const Child::End& end) {
    if (departure.empty()) departure = end.result + end.crash;
  });
  return departure;
}

std::vector<std::pair<std::int64_t, schema::SweepPlace>> Reuse::take_from(Backlog& backlog) const {
  std::vector<std::pair<std::int64_t, schema::SweepPlace>> runs;
  std::set<std::string> digests;
  for (const Match& match : by_build_ | std::views::values | std::views::join) {
    runs.emplace_back(match.run, match.job.place);
    digests.insert(match.job.place.digest);
  }
  backlog.finished += std::erase_if(
      backlog.jobs, [&](const Job& job) { return digests.contains(job.place.digest); });
  return runs;
}

}  // namespace lockstep::detail
