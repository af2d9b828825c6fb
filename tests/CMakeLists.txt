find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# A program as a user would write it, with models and a watcher that the bundled ones do not cover.
lockstep_add_executable(lab tools/lab/lab.cpp tools/lab/faulty.cpp tools/lab/bad_disk.cpp)
target_link_libraries(lab PRIVATE SQLite::SQLite3)

lockstep_verify(lockstep ../tools/models/experiments)

# Builds the first listing of a page of the manual.
function(add_listing name page)
  set(page "${PROJECT_SOURCE_DIR}/docs/${page}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  file(READ "${page}" manual)
  string(REGEX MATCH "```cpp\n([^`]*)```" matched "${manual}")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
  lockstep_add_executable(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
endfunction()
add_listing(epidemic writing-a-model.md)
add_listing(farm spaces.md)

set(mpiexec "$<$<TARGET_EXISTS:lockstep_mpi>:${MPIEXEC_EXECUTABLE}>")
add_library(test_support STATIC support/process.cpp support/scratch.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC SQLite::SQLite3 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC
  LOCKSTEP_PROGRAM="$<TARGET_FILE:lockstep>" LAB_PROGRAM="$<TARGET_FILE:lab>"
  EPIDEMIC_PROGRAM="$<TARGET_FILE:epidemic>" FARM_PROGRAM="$<TARGET_FILE:farm>"
  MPIEXEC="${mpiexec}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS kernel/*.cpp schema/*.cpp observers/*.cpp tools/*.cpp)
lockstep_add_executable(lockstep_tests ${sources})
add_dependencies(lockstep_tests lockstep lab epidemic farm)
target_link_libraries(lockstep_tests PRIVATE
  test_support lockstep_models GTest::gmock_main rapidcheck)
target_precompile_headers(lockstep_tests PRIVATE
  <gmock/gmock.h> <lockstep/kernel.hpp> <nlohmann/json.hpp> <rapidcheck.h>)
set_target_properties(lockstep_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
# The tests' own code gains little from optimisation, and takes twice as long to compile.
target_compile_options(lockstep_tests PRIVATE -O0)
gtest_discover_tests(lockstep_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 120 ENVIRONMENT "RC_PARAMS=seed=1")

# Only tools/fuzz builds it.
lockstep_add_executable(fuzz_parsers EXCLUDE_FROM_ALL fuzz/parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE lockstep_models -fsanitize=fuzzer)

if(LOCKSTEP_SANITIZE STREQUAL "thread")
  add_executable(parallel_tests kernel/parallel_test.cpp)
  target_include_directories(parallel_tests PRIVATE .)
  target_link_libraries(parallel_tests PRIVATE lockstep::kernel GTest::gmock_main)
endif()

# Each misuse must fail to compile, with a message that says what to do.
function(add_misuse_test name message)
  add_test(NAME Misuse.${name} COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -D${name}
    "-I${PROJECT_SOURCE_DIR}/kernel" "${CMAKE_CURRENT_SOURCE_DIR}/kernel/misuse/misuse.cpp")
  set_tests_properties(Misuse.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
endfunction()
if(NOT LOCKSTEP_SANITIZE)
  add_library(proper_use OBJECT kernel/misuse/misuse.cpp)
  target_link_libraries(proper_use PRIVATE lockstep::kernel)
  add_misuse_test(UNREFERENCEABLE "only a type that declares `fields`")
  add_misuse_test(POINTER_FIELD "a field is a number")
  add_misuse_test(MUTATING_GETTER "const getter")
  add_misuse_test(ACTING_WATCHER "a watcher's nothing")
  add_misuse_test(PARALLEL_WRITER "its context as const")
  add_misuse_test(SELF_BY_REFERENCE "takes its Self by value")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_misuse_test(OWNING_EVALUATOR "capture by reference")
  endif()
  add_subdirectory(benchmark)
endif()
