// Which program made a run, where and how.
#pragma once

#include <lockstep/schema/values/records.hpp>
#include <string>
#include <vector>

namespace lockstep::detail {

const char* lockstep_version();

void require_utf8(const std::string& word);

/// The words as a shell would take them.
std::string shell_line(const std::vector<std::string>& words);

schema::Provenance provenance(const std::vector<std::string>& command_line);

}  // namespace lockstep::detail
