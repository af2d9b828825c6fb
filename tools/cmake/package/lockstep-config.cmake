# What find_package(lockstep) reads.
include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_executable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/verify.cmake")
