# What find_package(OccupancyGuard) loads, from an installation or a build tree.
if(CMAKE_VERSION VERSION_LESS 3.25)
  set(OccupancyGuard_FOUND FALSE)
  set(OccupancyGuard_NOT_FOUND_MESSAGE "OccupancyGuard needs CMake 3.25 or newer.")
  return()
endif()

block(SCOPE_FOR VARIABLES)
  file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" here)
  get_filename_component(prefix "${here}/../../.." ABSOLUTE)
  set(programs "${prefix}/bin/occupancy-guard" "${prefix}/libexec/occupancy-guard-parse")
  include("${here}/detail/load.cmake")
  _occupancy_guard_use_tool("${prefix}" "${programs}" "")
endblock()
