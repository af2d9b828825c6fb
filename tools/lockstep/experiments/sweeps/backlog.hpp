// Finds which of a plan's runs a file lacks.
#pragma once

#include <lockstep/experiments/plans/plan_check.hpp>
#include <lockstep/experiments/stored/pool.hpp>

namespace lockstep::detail {

/// One run of a plan.
struct Job {
  std::size_t arm = 0;
  schema::SweepPlace place;
  std::int64_t id = 0;

  [[nodiscard]] std::size_t replicate() const { return place.replicate - 1; }
  [[nodiscard]] auto order() const { return std::pair{arm, place.replicate}; }
};

struct EndedJob {
  Job job;
  schema::Ending ending;
};

/// The digest of each file as it is now. It reads each once, and one that it cannot read has none.
class CurrentFiles {
 public:
  explicit CurrentFiles(InputFiles::Source source) : source_(std::move(source)) {}

  const std::string& digest_of(const std::string& path);

 private:
  InputFiles::Source source_;
  std::map<std::string, std::string> digests_;
};

struct Backlog {
  struct Rules {
    std::size_t shard = 0;
    std::size_t shards = 1;
    std::string build_id;
    bool retry_failed = false;
  };

  /// Also renames each arm whose earlier runs have read a file that has changed since.
  Backlog(const Plan& plan, PlanCheck& check, const std::string& db, const Rules& rules);

  std::vector<Job> jobs;  ///< In the order of the plan, without ids.
  std::size_t finished = 0;
  std::vector<std::int64_t>
      outranked;  ///< Finished runs whose seeds have later ones, with other watchers.
  std::vector<EndedJob> failures;  ///< Those that count as done.
  std::size_t by_other_code = 0;   ///< Jobs that another build has finished.
};

/// The paths of the files that have had several contents in the runs of one of these arms.
std::set<std::string> files_changed_under(const PlanCheck& check, const std::string& db,
                                          const std::string& build_id);

}  // namespace lockstep::detail
