#include <lockstep/experiments/stored/stored_run.hpp>
#include <lockstep/experiments/sweeps/backlog.hpp>
#include <unordered_map>
#include <unordered_set>

namespace lockstep::detail {
namespace {

// Files that runs read after their set-up are known only from earlier runs. If one has changed, the
// whole arm gets a new name and starts afresh. Keeping only the runs that never read the file would
// bias the mean.
void rename_for_changed_files(PlanCheck& check, const std::vector<Pool>& pools,
                              const schema::Archive& archive, CurrentFiles current) {
  const auto files = files_by_run(archive);
  std::map<std::string, std::set<std::pair<std::string, std::string>>> read_by_arm;
  for (const Pool& pool : pools) {
    for (const PooledRun& run : pool.runs) {
      if (const auto read = files.find(run.id); read != files.end())
        read_by_arm[pool.arm].insert(read->second.begin(), read->second.end());
    }
  }
  for (std::size_t arm = 0; arm < check.arms.size(); ++arm) {
    for (std::string& name = check.arms[arm].arm; read_by_arm.contains(name);) {
      std::string changes;
      for (const auto& [path, digest] : read_by_arm[name]) {
        if (current.digest_of(path) != digest) changes += path + current.digest_of(path);
      }
      if (changes.empty()) break;
      check.arms[arm].replaces = name;
      name = to_hex(hash_text(name += changes));
      check.digests[arm] = to_hex(hash_text(check.digests[arm] + changes));
    }
  }
}

// The database's runs, by the digest of their place in a sweep.
struct Attempts {
  Attempts(const std::vector<Pool>& pools, const std::string& build) {
    for (const Pool& pool : pools) {
      for (const PooledRun& run : pool.runs) {
        if (run.id == 0 || run.digest.empty()) continue;
        if (pool.build != build) {
          if (run.has_finished()) by_other_code.insert(run.digest);
          continue;
        }
        counted.try_emplace(run.digest, &run);
        if (&run != pool.runs.data() && (&run - 1)->seed == run.seed) outranked.insert(run.id);
        last[run.digest] = std::max(last[run.digest], run.id);
      }
    }
  }

  std::unordered_map<std::string_view, const PooledRun*> counted;
  std::unordered_map<std::string_view, std::int64_t> last;
  std::unordered_set<std::string_view> by_other_code;
  std::unordered_set<std::int64_t> outranked;
};

}  // namespace

const std::string& CurrentFiles::digest_of(const std::string& path) {
  const auto [entry, is_new] = digests_.try_emplace(path);
  try {
    if (is_new) entry->second = to_hex(hash_text(source_(path)));
  } catch (const InputError&) {
    entry->second = "none";
  }
  return entry->second;
}

Backlog::Backlog(const Plan& plan, PlanCheck& check, const std::string& db, const Rules& rules) {
  std::optional<schema::Archive> archive;
  std::vector<Pool> pools;
  if (!schema::is_blank(db)) {
    pools = pools_of(archive.emplace(db));
    rename_for_changed_files(check, pools, *archive, CurrentFiles(plan.files));
  }
  const Attempts earlier(pools, rules.build_id);
  for (std::size_t index = rules.shard; index < plan.arms() * plan.replicates();
       index += rules.shards) {
    const std::size_t arm = index / plan.replicates();
    const std::size_t replicate = index % plan.replicates();
    Job job{arm,
            {check.arms[arm].arm, static_cast<std::int64_t>(replicate) + 1,
             to_hex(hash_text(check.digests[arm] + std::to_string(plan.seed_of(replicate)))),
             check.arms[arm].study}};
    if (const auto found = earlier.counted.find(job.place.digest); found != earlier.counted.end()) {
      const PooledRun& run = *found->second;
      job.place.last_try = earlier.last.at(job.place.digest);
      if (run.has_finished()) {
        ++finished;
        if (earlier.outranked.contains(run.id)) outranked.push_back(run.id);
        continue;
      }
      if (run.outcome == PooledRun::Outcome::failed && !rules.retry_failed) {
        const StoredRun stored({db, std::to_string(run.id)}, *archive);
        failures.push_back({std::move(job), {run.id, "failed", stored.text("error")}});
        continue;
      }
    }
    by_other_code += earlier.by_other_code.count(job.place.digest);
    jobs.push_back(std::move(job));
  }
}

std::set<std::string> files_changed_under(const PlanCheck& check, const std::string& db,
                                          const std::string& build_id) {
  std::set<std::string> paths;
  if (schema::is_blank(db)) return paths;
  const schema::Archive archive(db);
  if (!archive.readings().next()) return paths;
  std::set<std::string_view> names;
  for (const schema::PlannedArm& arm : check.arms) names.insert(arm.arm);
  for (const Pool& pool : pools_of(archive)) {
    if (pool.changed_files.empty() || pool.build != build_id || !names.contains(pool.arm)) continue;
    const Json digests = Json::parse(pool.changed_files);
    for (const auto& [path, digest] : digests.items()) paths.insert(path);
  }
  return paths;
}

}  // namespace lockstep::detail
