include(cmake/assets.cmake)
include(cmake/package/add_executable.cmake)
include(cmake/package/verify.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lockstep/*.cpp)
add_library(lockstep_tools STATIC ${sources} "${assets}")
add_library(lockstep::tools ALIAS lockstep_tools)
target_include_directories(lockstep_tools PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(lockstep_tools PUBLIC lockstep::observers PRIVATE Boost::program_options ${CMAKE_DL_LIBS})
# For CrashGuard.
target_link_options(lockstep_tools INTERFACE "LINKER:--wrap=_exit,--wrap=_Exit,--undefined=__wrap__exit")
target_precompile_headers(lockstep_tools PRIVATE
  <fmt/format.h> <iostream> <lockstep/kernel.hpp> <nlohmann/json.hpp>)
# Files that are compiled together instantiate the JSON library once.
set_target_properties(lockstep_tools PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
# Most of this code runs once a command, and full optimisation would only slow the first build.
target_compile_options(lockstep_tools PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
set_source_files_properties(
  lockstep/common/output.cpp lockstep/analysis/comparison/evidence.cpp lockstep/experiments/processes/lasting_state.cpp
  lockstep/analysis/report/playback.cpp
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2>)
set_source_files_properties(lockstep/common/build_info.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(lockstep/experiments/processes/provenance.cpp
  PROPERTIES COMPILE_DEFINITIONS "LOCKSTEP_VERSION=\"${PROJECT_VERSION}\"")

option(LOCKSTEP_MPI "Let sweeps use MPI, if it is installed" ON)
if(LOCKSTEP_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(LOCKSTEP_MPI AND MPI_FOUND)
  add_library(lockstep_mpi MODULE mpi/mpi_cluster.cpp)
  add_library(lockstep::mpi ALIAS lockstep_mpi)
  target_include_directories(lockstep_mpi PRIVATE .)
  target_link_libraries(lockstep_mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(lockstep_tools lockstep_mpi)
endif()

file(GLOB model_sources CONFIGURE_DEPENDS models/*.cpp)
add_library(lockstep_models STATIC ${model_sources})
target_include_directories(lockstep_models INTERFACE models)
target_link_libraries(lockstep_models PUBLIC lockstep::kernel)
target_precompile_headers(lockstep_models PRIVATE <lockstep/kernel.hpp>)

lockstep_add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_models)
