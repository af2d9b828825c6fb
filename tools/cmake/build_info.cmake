# Writes a program's build_info(). The file is touched only if what it says has changed.
execute_process(COMMAND git rev-parse --verify --quiet HEAD WORKING_DIRECTORY "${source_dir}"
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no
  WORKING_DIRECTORY "${source_dir}" OUTPUT_VARIABLE changes ERROR_QUIET)
# Results and build folders are often untracked, but untracked source is part of the model.
execute_process(COMMAND git ls-files --others --exclude-standard --directory -- "*.cpp" "*.hpp" "*.cc" "*.h"
  WORKING_DIRECTORY "${source_dir}" OUTPUT_VARIABLE new_source ERROR_QUIET)
string(REGEX REPLACE "[^\n]*/\n" "" new_source "${new_source}")
if(changes STREQUAL "" AND new_source STREQUAL "")
  set(dirty false)
else()
  set(dirty true)
endif()
string(STRIP "${flags}" flags)

file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include <lockstep/experiment/build_info.hpp>
lockstep::BuildInfo lockstep::build_info() {
  return {"@commit@", @dirty@, R"fact(@compiler@)fact", R"fact(@flags@)fact"};
}
]])
