# Each sql/FOLDER/NAME.sql becomes the constant lockstep::schema::sql::FOLDER::NAME.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS sql/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
set(constants "")
foreach(script IN LISTS scripts)
  string(REGEX MATCH "([^/]+)/([^/]+)\\.sql$" matched "${script}")
  file(READ "${script}" text)
  string(APPEND constants "namespace lockstep::schema::sql::${CMAKE_MATCH_1} {\n"
    "inline constexpr const char* ${CMAKE_MATCH_2} = R\"sql(${text})sql\";\n}\n")
endforeach()
file(CONFIGURE OUTPUT embedded/lockstep/schema/sql.hpp CONTENT "#pragma once\n@constants@" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lockstep/*.cpp)
add_library(lockstep_schema STATIC ${sources})
add_library(lockstep::schema ALIAS lockstep_schema)
target_include_directories(lockstep_schema PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/embedded>)
target_link_libraries(lockstep_schema PRIVATE SQLiteCpp SQLite::SQLite3 Threads::Threads fmt::fmt Boost::headers)
