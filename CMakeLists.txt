cmake_minimum_required(VERSION 3.22)
project(lockstep VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A testbed for multi-agent experiments")

option(LOCKSTEP_TESTS "Build the tests and the benchmark" OFF)
option(LOCKSTEP_WERROR "Treat warnings as errors" OFF)
set(LOCKSTEP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic $<$<BOOL:${LOCKSTEP_WERROR}>:-Werror>)
# Inside a project that has chosen no kind of build, be as fast as on our own.
set(optimise_by_default $<$<CONFIG:>:-O3>)
add_compile_options(${optimise_by_default})
add_compile_definitions($<$<CONFIG:>:NDEBUG>)
if(LOCKSTEP_SANITIZE)
  add_compile_options(-fsanitize=${LOCKSTEP_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # ASan calls dlopen in the program's place, and so sees only the older kind of search path.
  add_link_options(-fsanitize=${LOCKSTEP_SANITIZE} LINKER:--disable-new-dtags)
endif()

include(tools/cmake/package/dependencies.cmake)

# Each library sees only the headers of those that it links, which keeps dependencies one-way.
add_subdirectory(kernel)
add_subdirectory(schema)
add_subdirectory(observers)
add_subdirectory(tools)

if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/install.cmake)
else()
  set_target_properties(lockstep lockstep_models PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(LOCKSTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
