find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lockstep_benchmark ${sources})
add_dependencies(lockstep_benchmark lockstep)
target_link_libraries(lockstep_benchmark PRIVATE test_support lockstep_models benchmark::benchmark)
# The yardsticks are plain scalar code, as their figures in the peers' comparison were.
set_source_files_properties(yardsticks.cpp PROPERTIES COMPILE_OPTIONS -O2)
