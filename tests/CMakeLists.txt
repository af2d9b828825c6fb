find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# A program as a user would write it, with models and a watcher that the bundled ones do not cover.
file(GLOB sources CONFIGURE_DEPENDS tools/lab/*.cpp)
lockstep_add_executable(lab ${sources})
target_link_libraries(lab PRIVATE SQLite::SQLite3)

# Two builds of one project, each with a shared library of its own beside it.
foreach(week 1 2)
  add_library(rate${week} SHARED tools/weeks/rate.cpp)
  lockstep_add_executable(week${week} tools/weeks/weeks.cpp)
  target_link_libraries(week${week} PRIVATE rate${week})
  target_compile_definitions(rate${week} PUBLIC WEEK=${week})
  target_compile_options(week${week} PRIVATE -O0)
  set_target_properties(rate${week} week${week} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON
    LIBRARY_OUTPUT_DIRECTORY week${week} BUILD_RPATH "$ORIGIN")
  set_target_properties(rate${week} PROPERTIES OUTPUT_NAME rate)
endforeach()

lockstep_verify(lockstep ../tools/models/experiments)

# What `new` writes, so that it is held to the same warnings and lint.
add_library(starter OBJECT ../tools/starter/model.cpp)
target_link_libraries(starter PRIVATE lockstep::tools)

add_subdirectory(manual)

set(mpiexec "$<$<TARGET_EXISTS:lockstep_mpi>:${MPIEXEC_EXECUTABLE}>")
add_library(test_support STATIC support/process.cpp support/scratch.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC SQLite::SQLite3 fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC
  LOCKSTEP_PROGRAM="$<TARGET_FILE:lockstep>" LAB_PROGRAM="$<TARGET_FILE:lab>"
  WEEK1_PROGRAM="$<TARGET_FILE:week1>" WEEK2_PROGRAM="$<TARGET_FILE:week2>"
  WEEK1_LIBRARY="$<TARGET_FILE:rate1>" WEEK2_LIBRARY="$<TARGET_FILE:rate2>"
  MPIEXEC="${mpiexec}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

file(GLOB sources CONFIGURE_DEPENDS kernel/*.cpp schema/*.cpp observers/*.cpp tools/*.cpp manual/*.cpp)
lockstep_add_executable(lockstep_tests ${sources})
add_dependencies(lockstep_tests lockstep lab week1 week2)
target_include_directories(lockstep_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/manual")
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

if(NOT LOCKSTEP_SANITIZE)
  add_subdirectory(kernel/misuse)
  add_subdirectory(benchmark)
endif()
