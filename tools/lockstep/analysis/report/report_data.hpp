// Chooses the runs of a report, and gathers the data of all its parts.
#pragma once

#include <lockstep/common/output.hpp>
#include <lockstep/experiments/definition/catalog.hpp>

namespace lockstep::detail {

/// `names` are runs or groups, by default in `db`. `program` starts the commands that the page
/// shows. Notes on runs that are left out go to standard error.
Report report_data(const std::vector<std::string>& names, const std::string& db,
                   const Catalog& catalog, const std::string& program);

}  // namespace lockstep::detail
