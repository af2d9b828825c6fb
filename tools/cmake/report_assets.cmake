# Embeds the report's page and Chart.js in the source file that `report_assets` names.
find_file(LOCKSTEP_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3, built for a script element")

function(embed name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  string(APPEND definitions "const char* const lockstep::page::assets::${name} = R\"asset(")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND definitions "${text}")
  endforeach()
  set(definitions "${definitions})asset\";\n" PARENT_SCOPE)
endfunction()

set(page "${CMAKE_CURRENT_SOURCE_DIR}/lockstep/report/page")
set(definitions "")
embed(html "${page}/page.html")
embed(style "${page}/page.css")
embed(script "${page}/elements.js" "${page}/charts.js" "${page}/playback.js" "${page}/interaction.js"
  "${page}/page.js")
embed(chart "${LOCKSTEP_CHART_JS}")

set(report_assets "${CMAKE_CURRENT_BINARY_DIR}/report_assets.cpp")
file(CONFIGURE OUTPUT "${report_assets}" @ONLY
  CONTENT "#include <lockstep/report/assets.hpp>\n@definitions@")
set_source_files_properties("${report_assets}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
