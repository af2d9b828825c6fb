# Each sql/NAME.sql becomes the constant lockstep::detail::schema::sql::NAME.
file(GLOB scripts CONFIGURE_DEPENDS sql/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(constants "")
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  file(READ "${script}" text)
  string(APPEND constants "inline constexpr const char* ${name} = R\"sql(${text})sql\";\n")
endforeach()
file(CONFIGURE OUTPUT embedded/lockstep/schema/sql.hpp
  CONTENT "#pragma once\nnamespace lockstep::detail::schema::sql {\n@constants@}\n" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lockstep/*.cpp)
add_library(lockstep_schema STATIC ${sources})
add_library(lockstep::schema ALIAS lockstep_schema)
target_include_directories(lockstep_schema PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
target_link_libraries(lockstep_schema PRIVATE SQLiteCpp SQLite::SQLite3 Threads::Threads fmt::fmt Boost::headers)
set_target_properties(lockstep_schema PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
