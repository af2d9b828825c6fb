// The runs that a sweep file asks for: each arm, with each replicate's seed.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>
#include <nlohmann/json.hpp>

namespace lockstep::detail {

class Plan {
 public:
  /// Checks everything but the arms' values, which experiment() checks. Call read_points() on the
  /// document first. The catalog must outlive the plan.
  Plan(const Json& document, const Catalog& catalog);

  /// Where the models' files come from.
  InputFiles::Source files;

  /// Points that were left out, since an earlier one is the same.
  std::size_t repeated_points = 0;

  [[nodiscard]] std::size_t arms() const { return arms_; }
  [[nodiscard]] std::size_t replicates() const { return replicates_; }

  /// The swept parameters' values, as an object.
  [[nodiscard]] Json values_of(std::size_t arm) const { return point_of(arm).values; }

  /// The name of the arm's point, if it has one.
  [[nodiscard]] std::string label_of(std::size_t arm) const { return point_of(arm).label; }

  /// The sweep file's label, for an arm whose runs are labelled with the name of their point.
  [[nodiscard]] std::string study_of(std::size_t arm) const;

  /// Replicates count from 0, and the first has the file's own seed.
  [[nodiscard]] std::int64_t seed_of(std::size_t replicate) const;
  [[nodiscard]] std::vector<std::int64_t> seeds() const;

  [[nodiscard]] Experiment experiment(std::size_t arm) const;  ///< With the first replicate's seed.
  [[nodiscard]] Experiment experiment(std::size_t arm, std::size_t replicate) const;

  /// The arguments that make `run FILE` do one run of the plan.
  [[nodiscard]] std::vector<std::string> arguments_for(std::size_t arm,
                                                       std::size_t replicate) const;

 private:
  struct Point {
    Json values = Json::object();
    std::string label{};

    bool operator<(const Point& other) const {
      return label != other.label ? label < other.label : values < other.values;
    }
  };

  /// The arms are all ways to take one point from each axis.
  using Axis = std::vector<Point>;

  void add_points(const Input& points, const Json& swept);
  void add_swept(const Input& input);

  /// Returns how many points were repeated.
  std::size_t add_axis(Axis axis, const Input& place);
  [[nodiscard]] Point point_of(std::size_t arm) const;

  const Catalog& catalog_;
  Json base_;
  std::vector<ParamInfo> params_;
  std::int64_t seed_ = 0;
  std::vector<Axis> axes_;
  std::size_t arms_ = 1;
  std::size_t replicates_ = 1;
};

}  // namespace lockstep::detail
