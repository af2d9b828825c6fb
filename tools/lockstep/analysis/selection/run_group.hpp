// The arms that a name stands for. Every command that takes a group chooses its runs here.
#pragma once

#include <lockstep/analysis/selection/arm.hpp>
#include <lockstep/experiments/stored/stored_run.hpp>
#include <set>

namespace lockstep::detail {

class RunGroup {
 public:
  struct Choice {
    bool sweeps_only = false;
    bool all_builds = false;
  };

  /// Runs of a build that does not count.
  struct LeftOut {
    std::string build;
    std::int64_t runs = 0;
  };

  /// `name` may start with a file, as "old.db:baseline" does. Unless it names a build, the newest
  /// of each model and label counts. It is an InputError if no arm fits.
  RunGroup(const std::string& name, const std::string& default_file, Choice choice);

  /// Joins the arms that differ only in their labels into one arm, of the newest build. If more
  /// than one arm remains, an InputError suggests a name for each.
  void unite();

  /// A line on each kind of run that fits the name and does not count.
  [[nodiscard]] std::vector<std::string> notes() const;
  [[nodiscard]] Tally tally() const;

  Location location;
  schema::Archive archive{location.file};
  std::vector<Arm> arms;
  std::vector<LeftOut> left_out;
  std::set<std::string> newer_builds;  ///< They ran the same label later, but none of these arms.

  /// The seeds of runs made by `run` or `replay`. They are left out if the group also has a sweep.
  std::vector<std::int64_t> seeds_of_single_runs;

 private:
  void keep_sweeps();
  [[nodiscard]] std::string note_on_builds() const;
  void keep_build(const std::string& wanted, bool of_each_study);
  void note_left_out(std::span<const Arm> kept, std::span<const Arm> others);
  [[noreturn]] void refuse_mixture(const std::vector<std::string>& conditions) const;
  [[nodiscard]] std::string name_with(const std::string& settings) const;

  std::string name_;
  std::string build_;
  std::int64_t superseded_ = 0;
};

/// Splits a group's name into its file and the rest. Unlike a run's name, it may be a file alone.
Location locate_group(const std::string& name, const std::string& default_file);

}  // namespace lockstep::detail
