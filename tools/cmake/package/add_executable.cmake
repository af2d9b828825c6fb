# lockstep_add_executable(NAME SOURCE...) builds a program that has all of Lockstep's commands, and
# records in each run the git commit of the folder that calls this.
function(lockstep_add_executable name)
  set(build_info "${CMAKE_CURRENT_BINARY_DIR}/${name}_build_info.cpp")
  set(facts "${CMAKE_CURRENT_BINARY_DIR}/${name}_build_info.cmake")
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  file(GENERATE OUTPUT "${facts}" CONTENT "
set(source_dir [==[${CMAKE_CURRENT_SOURCE_DIR}]==])
set(binary_dir [==[${CMAKE_BINARY_DIR}]==])
set(output [==[${build_info}]==])
set(compiler [==[${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}]==])
set(flags [==[${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} $<JOIN:$<TARGET_PROPERTY:${name},COMPILE_OPTIONS>, >]==])
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build_info.cmake]==])
")
  # A target, so that git is asked at every build.
  add_custom_target(${name}_build_info
    COMMAND "${CMAKE_COMMAND}" -P "${facts}" BYPRODUCTS "${build_info}" VERBATIM)

  set_source_files_properties("${build_info}" PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  add_executable(${name} ${ARGN} "${build_info}")
  add_dependencies(${name} ${name}_build_info)
  target_link_libraries(${name} PRIVATE lockstep::tools)
  target_link_options(${name} PRIVATE LINKER:--build-id)
  # It halves the time from an edit to a run.
  target_precompile_headers(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<lockstep/program.hpp$<ANGLE-R>>")
  if(TARGET lockstep::mpi)
    set_property(TARGET ${name} APPEND PROPERTY BUILD_RPATH "$<TARGET_FILE_DIR:lockstep::mpi>")
    set_property(TARGET ${name} APPEND PROPERTY INSTALL_RPATH "$<TARGET_FILE_DIR:lockstep::mpi>")
  endif()
endfunction()
