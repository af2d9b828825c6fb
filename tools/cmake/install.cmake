# Makes the build tree a CMake package, installs a relocatable copy of it, and has CPack wrap that.
include(CMakePackageConfigHelpers)

set(exported "")
foreach(name IN ITEMS kernel schema observers tools mpi)
  if(TARGET lockstep_${name})
    set_target_properties(lockstep_${name} PROPERTIES EXPORT_NAME ${name})
    list(APPEND exported lockstep_${name})
  endif()
endforeach()

set(package "${PROJECT_BINARY_DIR}/lib/cmake/lockstep")
file(MAKE_DIRECTORY "${package}")
file(GLOB scripts CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/package/*.cmake")
foreach(script IN LISTS scripts)
  configure_file("${script}" "${package}/" COPYONLY)
endforeach()
write_basic_package_version_file("${package}/lockstep-config-version.cmake"
  COMPATIBILITY SameMinorVersion)
export(TARGETS ${exported} NAMESPACE lockstep:: FILE "${package}/targets.cmake")

set_target_properties(lockstep PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/lockstep")
install(TARGETS lockstep DESTINATION bin)
install(TARGETS ${exported} EXPORT targets DESTINATION lib/lockstep INCLUDES DESTINATION include)
install(EXPORT targets NAMESPACE lockstep:: DESTINATION lib/cmake/lockstep)
install(FILES ${scripts} "${package}/lockstep-config-version.cmake" DESTINATION lib/cmake/lockstep)
install(DIRECTORY kernel/lockstep observers/lockstep schema/lockstep
  DESTINATION include FILES_MATCHING PATTERN "*.hpp")
file(GLOB public_headers CONFIGURE_DEPENDS tools/lockstep/*.hpp)
install(FILES ${public_headers} DESTINATION include/lockstep)
# Those that the public headers and each program's generated build_info() include.
foreach(header IN ITEMS common/build_info.hpp experiments/definition/catalog.hpp
    experiments/running/run_result.hpp)
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES tools/lockstep/${header} DESTINATION include/lockstep/${folder})
endforeach()
install(FILES tools/completion.bash DESTINATION share/bash-completion/completions RENAME lockstep)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/lockstep)
install(DIRECTORY docs DESTINATION share/doc/lockstep)
# The manual links to the bundled models as examples.
install(DIRECTORY tools/models DESTINATION share/doc/lockstep/tools)
install(FILES /usr/share/doc/libjs-chart.js/copyright
  DESTINATION share/doc/lockstep RENAME LICENSE.chart.js OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lockstep project")
set(CPACK_PACKAGE_DESCRIPTION "Agents run under a synchronous scheduler, watchers stream their state and
messages into SQLite, and commands query and compare the runs. This package has
the program, and the C++20 library for models of your own.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Besides the shared libraries, all that building a model takes.
set(needed g++ "cmake (>= 3.22)" make pkg-config libboost-program-options-dev libfmt-dev
  libsleef-dev libsqlite3-dev libsqlitecpp-dev libtbb-dev libxxhash-dev nlohmann-json3-dev)
list(JOIN needed ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, sqlite3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, openmpi-bin")
include(CPack)
