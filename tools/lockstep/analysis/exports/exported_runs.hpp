// The runs and groups that an export is asked for. They must all be in one file.
#pragma once

#include <lockstep/analysis/selection/run_group.hpp>

namespace lockstep::detail {

struct ExportedRuns {
  /// `db` is the file of names that give none. Notes on absent runs go to standard error.
  ExportedRuns(const std::vector<std::string>& names, const std::string& db);

  /// It is an InputError if there are several.
  [[nodiscard]] std::int64_t only_run() const;

  std::string file;
  schema::Archive archive;
  std::vector<std::int64_t> singles;
  std::vector<Arm> arms;
  bool has_other_builds = false;
};

}  // namespace lockstep::detail
