# The manual is tested as it stands. run_page does what each page shows, and each fragment of C++
# becomes a file listings/PAGE_N.inc, which listings_test.cpp must include.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
list(APPEND pages "${PROJECT_SOURCE_DIR}/README.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} listings_test.cpp)
file(READ listings_test.cpp harness)

foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ "${page}" rest)
  # A project that a page builds would not link to sanitized libraries.
  if(NOT LOCKSTEP_SANITIZE AND rest MATCHES "```sh\n")
    add_test(NAME Manual.${name}
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run_page" "${page}" "$<TARGET_FILE_DIR:lockstep>")
  endif()
  set(number 0)
  while(rest MATCHES "```cpp\n(.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(REGEX REPLACE "```.*" "" fragment "${rest}")
    math(EXPR number "${number} + 1")
    file(CONFIGURE OUTPUT listings/${name}_${number}.inc CONTENT "@fragment@" @ONLY)
    if(NOT harness MATCHES "<listings/${name}_${number}.inc>")
      message(SEND_ERROR "listings_test.cpp does not run fragment ${number} of ${page}")
    endif()
  endwhile()
endforeach()
