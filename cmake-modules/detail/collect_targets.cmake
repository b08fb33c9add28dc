# _occupancy_guard_collect_targets(<out> <directory>)
#
# Appends to <out> the libraries and executables in and below <directory>.
function(_occupancy_guard_collect_targets out directory)
  get_property(targets_here DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets_here)
    get_property(type TARGET "${target}" PROPERTY TYPE)
    if(NOT type STREQUAL "UTILITY")
      list(APPEND ${out} "${target}")
    endif()
  endforeach()

  get_property(subdirectories DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(subdirectory IN LISTS subdirectories)
    if(subdirectory IN_LIST visited)
      # CMake names a subdirectory by its sources, which then means the first.
      message(WARNING "OccupancyGuard: '${subdirectory}' is added more than once, and "
        "occupancy_guard_all() finds only the targets of the first time. Name the others "
        "in occupancy_guard().")
    else()
      list(APPEND visited "${subdirectory}")
      _occupancy_guard_collect_targets(${out} "${subdirectory}")
    endif()
  endforeach()
  return(PROPAGATE ${out} visited)
endfunction()
