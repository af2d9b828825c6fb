# Writes a program's build_info(). The file is touched only if what it says has changed.
execute_process(COMMAND git rev-parse --verify --quiet HEAD WORKING_DIRECTORY "${source_dir}"
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
# A folder that merely lies in a checkout, such as Lockstep's own, is no part of its commit.
execute_process(COMMAND git ls-files --error-unmatch . WORKING_DIRECTORY "${source_dir}"
  RESULT_VARIABLE is_foreign OUTPUT_QUIET ERROR_QUIET)
execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no
  WORKING_DIRECTORY "${source_dir}" OUTPUT_VARIABLE changes ERROR_QUIET)
# Untracked results do not count, but untracked source does, unless the build has generated it.
execute_process(
  COMMAND git -c core.quotePath=false ls-files --others --exclude-standard -- *.cpp *.hpp *.cc *.h
  WORKING_DIRECTORY "${source_dir}" OUTPUT_VARIABLE untracked OUTPUT_STRIP_TRAILING_WHITESPACE
  ERROR_QUIET)
string(REPLACE "\n" ";" untracked "${untracked}")
foreach(file IN LISTS untracked)
  cmake_path(IS_PREFIX binary_dir "${source_dir}/${file}" generated)
  if(NOT generated)
    string(APPEND changes "${file}")
  endif()
endforeach()
if(is_foreign)
  set(commit "")
endif()
if(is_foreign OR changes STREQUAL "")
  set(dirty false)
else()
  set(dirty true)
endif()
string(STRIP "${flags}" flags)

file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include <lockstep/common/build_info.hpp>
lockstep::detail::BuildInfo lockstep::detail::build_info() {
  return {"@commit@", @dirty@, R"fact(@compiler@)fact", R"fact(@flags@)fact"};
}
]])
