// The runs that a sweep file asks for: each arm, with each replicate's seed.
#pragma once

#include <lockstep/experiment/experiment.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {

class Plan {
 public:
  static constexpr std::size_t most_runs = 1'000'000;

  /// Checks all but the arms' values, which experiment() does. The catalog must outlive it.
  Plan(const Json& document, const Catalog& catalog);

  /// Where the models' files come from.
  InputFiles::Source files;

  [[nodiscard]] std::size_t arms() const { return arms_; }
  [[nodiscard]] std::size_t replicates() const { return replicates_; }

  /// The swept parameters' values, as an object.
  [[nodiscard]] Json values_of(std::size_t arm) const;

  /// Replicates count from 0, and the first has the file's own seed.
  [[nodiscard]] std::int64_t seed_of(std::size_t replicate) const;

  /// With the first replicate's seed.
  [[nodiscard]] Experiment experiment(std::size_t arm) const;

 private:
  /// Objects of parameter values. The arms are all ways to take one from each axis.
  using Axis = std::vector<Json>;

  void add_axis(Axis axis, const Input& place);

  const Catalog& catalog_;
  Json base_;
  std::int64_t seed_ = 0;
  std::vector<Axis> axes_;
  std::size_t arms_ = 1;
  std::size_t replicates_ = 1;
};

}  // namespace lockstep
