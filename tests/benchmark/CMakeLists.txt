find_package(benchmark REQUIRED)

add_library(shape_models STATIC shapes/shapes.cpp)
target_link_libraries(shape_models PUBLIC lockstep::kernel)
lockstep_add_executable(shapes shapes/main.cpp)
target_link_libraries(shapes PRIVATE shape_models)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
lockstep_add_executable(lockstep_benchmark ${sources})
add_dependencies(lockstep_benchmark lockstep shapes)
target_link_libraries(lockstep_benchmark PRIVATE
  test_support lockstep_models shape_models benchmark::benchmark)
target_compile_definitions(lockstep_benchmark PRIVATE
  SHAPES_PROGRAM="$<TARGET_FILE:shapes>" PACKAGE_FOLDER="${PROJECT_BINARY_DIR}")
target_precompile_headers(lockstep_benchmark PRIVATE <nlohmann/json.hpp>)

pkg_check_modules(systemc QUIET IMPORTED_TARGET systemc)
if(systemc_FOUND)
  add_executable(relay_in_systemc peers/relay_in_systemc.cpp)
  target_link_libraries(relay_in_systemc PRIVATE PkgConfig::systemc)
  # SystemC links only to code of the standard that it was built with.
  set_target_properties(relay_in_systemc PROPERTIES CXX_STANDARD 17)
  target_compile_definitions(lockstep_benchmark PRIVATE SYSTEMC_PROGRAM="$<TARGET_FILE:relay_in_systemc>")
  add_dependencies(lockstep_benchmark relay_in_systemc)
endif()

# The yardsticks are plain scalar code, as their figures in the peers' comparison were.
set_source_files_properties(yardsticks.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O2)
