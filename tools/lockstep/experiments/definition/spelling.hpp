// Turns the short spellings of the command line into the JSON that an experiment file would hold,
// so that both are checked by the same code.
#pragma once

#include <lockstep/experiments/definition/catalog.hpp>
#include <lockstep/values/input/params.hpp>
#include <string_view>

namespace lockstep::detail {

/// A value of the type that ParamInfo names. What does not parse stays text, to be refused later.
Json value_from_text(std::string_view text, std::string_view type);

/// How far two numbers may be apart.
struct Margin {
  double size = 0;
  bool relative = false;
};

/// "0.5", or "2%" for a relative 0.02. `place` names it in errors.
Margin margin_from_text(std::string_view text, const std::string& place);

/// Cuts "a=1,b=2,3" into "a=1" and "b=2,3".
std::vector<std::string> settings_in(std::string_view text);

/// Settings such as "ants=1000", as an object.
Json params_from_text(const std::vector<std::string>& settings,
                      const std::vector<ParamInfo>& params);

/// "samples:role=ant,fields=x,y,every=10", or a JSON object.
Json watcher_from_text(std::string_view spec, const Catalog& catalog);

}  // namespace lockstep::detail
