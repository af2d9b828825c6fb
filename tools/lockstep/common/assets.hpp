// Files that the build embeds in the program.
#pragma once

#include <map>
#include <string_view>

namespace lockstep::detail::assets {

// The report's page, and Chart.js.
extern const char* const html;
extern const char* const style;
extern const char* const script;
extern const char* const chart;

/// The project that `new` writes: contents by path.
std::map<std::string_view, std::string_view> starter();

}  // namespace lockstep::detail::assets
