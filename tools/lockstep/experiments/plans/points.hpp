// A sweep's chosen points, from a CSV file with a column for each parameter.
#pragma once

#include <lockstep/experiments/definition/experiment.hpp>

namespace lockstep::detail {

/// If "points" names a file, puts its rows in the place of the name.
void read_points(Json& document, const InputFiles::Source& files, const Catalog& catalog);

/// Whether a point's key is its name, and not a parameter.
bool is_point_label(const std::string& key, const std::vector<ParamInfo>& params);

}  // namespace lockstep::detail
