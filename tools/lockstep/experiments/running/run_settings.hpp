// Where a run is stored, and what is noted with it. No setting changes the run's results.
#pragma once

#include <iosfwd>
#include <lockstep/experiments/definition/experiment.hpp>
#include <lockstep/schema/spool.hpp>

namespace lockstep::detail {

class DigestCheck;

struct RunSettings {
  std::filesystem::path db;
  schema::Provenance provenance{};
  std::ostream* console = nullptr;
  std::function<void(Simulation&)> before_set_up{};
  std::function<void(Simulation&)> after_set_up{};
  DigestCheck* check = nullptr;  ///< The stored digests that the run must reproduce.
  std::string replay_of{};
  Tick resume_at = -1;  ///< The last whole tick of the stored run that is resumed.
  std::string experiment_file{};
  std::function<void(std::int64_t run)> on_open{};
  schema::Spool* spool = nullptr;  ///< In place of `db`.
  std::optional<std::int64_t> id{};
  std::optional<schema::SweepPlace> sweep{};
};

/// What is stored of a run before it starts.
schema::RunInputs inputs_of(const Experiment& experiment, const RunSettings& settings);

}  // namespace lockstep::detail
