// Users' text, as XML.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::detail {

/// For an element or an attribute. What XML cannot hold is spelled out or replaced.
std::string xml_text(std::string_view text);

}  // namespace lockstep::detail
