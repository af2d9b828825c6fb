file(GLOB_RECURSE sources CONFIGURE_DEPENDS lockstep/*.cpp)
add_library(lockstep_kernel STATIC ${sources})
add_library(lockstep::kernel ALIAS lockstep_kernel)
target_include_directories(lockstep_kernel PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(lockstep_kernel PUBLIC cxx_std_20)
# Public, because models are compiled into the kernel's loops, and a fused a*b+c has other bits.
target_compile_options(lockstep_kernel PUBLIC -ffp-contract=off ${optimise_by_default})
# A wait, a procedure or a race that is not awaited does nothing that its author meant.
target_compile_options(lockstep_kernel PUBLIC -Werror=unused-result)
# Packing neighbouring scalars into vectors makes loads stall on the stores just before them.
target_compile_options(lockstep_kernel PUBLIC -fno-tree-slp-vectorize)
target_link_libraries(lockstep_kernel
  PUBLIC Boost::headers Threads::Threads fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::lockstep_sleef PkgConfig::lockstep_xxhash TBB::tbb)
set_target_properties(lockstep_kernel PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_precompile_headers(lockstep_kernel PRIVATE
  <fmt/core.h> <algorithm> <chrono> <filesystem> <functional> <map> <memory_resource> <ranges>)
if(LOCKSTEP_SANITIZE STREQUAL "thread")
  # Debian's oneTBB is not instrumented, so its headers must not be either.
  set_source_files_properties(lockstep/core/workers.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-fno-sanitize=thread;-O2" COMPILE_DEFINITIONS LOCKSTEP_THREAD_SANITIZER)
endif()
