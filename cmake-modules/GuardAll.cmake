# Guards a project without an edit:
#
#   cmake -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=<this file> ...
#
# The OCCUPANCY_GUARD_<OPTION> cache variables give the options.
if(CMAKE_VERSION VERSION_LESS 3.25)
  message(FATAL_ERROR "OccupancyGuard needs CMake 3.25 or newer.")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/OccupancyGuardConfig.cmake")
occupancy_guard_all()
