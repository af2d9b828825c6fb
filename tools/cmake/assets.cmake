# Defines what lockstep/common/assets.hpp declares, in the source file that `assets` names.
find_file(LOCKSTEP_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3, built for a script element")

# Adds the files to `definitions` as one string literal, with some code before and after it.
function(embed before after)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  string(APPEND definitions "${before}R\"asset(")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND definitions "${text}")
  endforeach()
  set(definitions "${definitions})asset\"${after}\n" PARENT_SCOPE)
endfunction()

set(page "${CMAKE_CURRENT_SOURCE_DIR}/lockstep/analysis/report/page")
set(definitions "")
embed("const char* const html = " ";" "${page}/page.html")
embed("const char* const style = " ";" "${page}/page.css")
embed("const char* const script = " ";" "${page}/elements.js" "${page}/charts.js"
  "${page}/stage.js" "${page}/playback.js" "${page}/interaction.js" "${page}/page.js")
embed("const char* const chart = " ";" "${LOCKSTEP_CHART_JS}")

string(APPEND definitions "std::map<std::string_view, std::string_view> starter() { return {\n")
foreach(path IN ITEMS .gitignore CMakeLists.txt README.md model.cpp
    experiments/baseline.json experiments/baseline.expected.json)
  embed("{\"${path}\", " "}," "${CMAKE_CURRENT_SOURCE_DIR}/starter/${path}")
endforeach()
string(APPEND definitions "}; }\n")

set(assets "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
file(CONFIGURE OUTPUT "${assets}" @ONLY
  CONTENT "#include <lockstep/common/assets.hpp>\nnamespace lockstep::detail::assets {\n@definitions@}\n")
set_source_files_properties("${assets}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
