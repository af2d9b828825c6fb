// Runs that differ in their seeds alone, and so may be averaged. schema/sql/pools.sql has the rule.
#pragma once

#include <array>
#include <lockstep/schema/archive.hpp>
#include <nlohmann/json.hpp>
#include <span>

namespace lockstep::detail {

struct PooledRun {
  enum class Outcome : std::uint8_t { finished, failed, crashed, missing };

  std::int64_t id = 0;  ///< 0 if it was only planned.
  std::int64_t seed = 0;
  Outcome outcome = Outcome::missing;
  std::string standing;
  std::string digest;  ///< As in sweep_runs.

  [[nodiscard]] bool has_finished() const { return outcome == Outcome::finished; }
  [[nodiscard]] bool has_failed() const {
    return outcome == Outcome::failed || outcome == Outcome::crashed;
  }
};

constexpr auto enum_names(PooledRun::Outcome /*tag*/) {
  return std::array{"finished", "failed", "crashed", "missing"};
}

/// How many seeds have each outcome.
struct Tally {
  std::int64_t finished = 0;
  std::int64_t failed = 0;
  std::int64_t crashed = 0;
  std::int64_t missing = 0;

  void add(PooledRun::Outcome outcome);

  /// Such as "3 failed, 1 missing". Empty if all have finished.
  [[nodiscard]] std::string shortfall() const;
};

struct Pool {
  std::string arm;
  std::string build;
  std::string ran_at{};
  bool is_swept = false;
  bool is_superseded = false;
  std::string changed_files{};    ///< JSON, if its arm is in pieces since these have changed.
  std::int64_t plan = 0;          ///< As in Archive::plans(), or 0.
  std::vector<PooledRun> runs{};  ///< By seed. The first of each seed is the one that counts.

  /// Puts `runs` in that order.
  void sort();

  /// The runs of each seed.
  [[nodiscard]] std::vector<std::span<const PooledRun>> by_seed() const;
  [[nodiscard]] Tally tally() const;

  /// The lowest id, or 0 if none of them is stored.
  [[nodiscard]] std::int64_t first_run() const;
};

std::vector<Pool> pools_of(const schema::Archive& archive);

/// Digests by path, for each run that has read any file.
std::map<std::int64_t, std::map<std::string, std::string>> files_by_run(
    const schema::Archive& archive);

/// As much of a build's id as people need.
inline std::string short_build(const std::string& id) { return id.substr(0, 8); }

}  // namespace lockstep::detail
