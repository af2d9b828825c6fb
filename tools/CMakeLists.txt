include(cmake/add_executable.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lockstep/*.cpp)
add_library(lockstep_tools STATIC ${sources})
add_library(lockstep::tools ALIAS lockstep_tools)
target_include_directories(lockstep_tools PUBLIC .)
target_link_libraries(lockstep_tools PUBLIC lockstep::observers PRIVATE Boost::program_options)
target_precompile_headers(lockstep_tools PRIVATE
  <fmt/format.h> <iostream> <lockstep/kernel.hpp> <nlohmann/json.hpp>)
set_source_files_properties(lockstep/experiment/provenance.cpp
  PROPERTIES COMPILE_DEFINITIONS "LOCKSTEP_VERSION=\"${PROJECT_VERSION}\"")

file(GLOB model_sources CONFIGURE_DEPENDS models/*.cpp)
add_library(lockstep_models STATIC ${model_sources})
target_include_directories(lockstep_models INTERFACE models)
target_link_libraries(lockstep_models PUBLIC lockstep::kernel)
target_precompile_headers(lockstep_models PRIVATE <lockstep/kernel.hpp>)

lockstep_add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_models)
