// Parameters by name, where "net.degree" is the member `degree` of the parameter `net`.
#pragma once

#include <lockstep/schema/values/records.hpp>
#include <lockstep/values/input/params.hpp>

namespace lockstep::detail {

/// Finds a parameter or a member by its dotted name. An InputError suggests the nearest name.
ParamInfo find_param(const std::vector<ParamInfo>& params, const std::string& name);

/// Changes an object of parameter values. A member's siblings keep their values, or defaults.
void set_param(Json& values, const std::vector<ParamInfo>& params, const std::string& name,
               const Json& value);

/// The same values, with members inside their parameters.
Json nested(const Json& values, const std::vector<ParamInfo>& params);

/// The same values, with each member under a name of its own.
Json flattened(const Json& values);

/// Takes out the values that no parameter has, and returns their names.
std::vector<std::string> drop_unknown(Json& values, const std::vector<ParamInfo>& params);

/// A value, given as JSON, as the view `params` has it.
schema::Value sql_value_of(const std::string& json);

}  // namespace lockstep::detail
