# _occupancy_guard_schedule()
#
# Has the guard applied once the whole project has been read. Only then are its
# targets, their launchers and who links whom known.
function(_occupancy_guard_schedule)
  get_property(scheduled GLOBAL PROPERTY _OCCUPANCY_GUARD_SCHEDULED)
  if(OCCUPANCY_GUARD_ENABLE AND NOT scheduled)
    set_property(GLOBAL PROPERTY _OCCUPANCY_GUARD_SCHEDULED TRUE)
    # Deferring twice puts the call after those that the project defers.
    cmake_language(DEFER DIRECTORY "${CMAKE_BINARY_DIR}"
      CALL cmake_language DEFER CALL _occupancy_guard_apply)
  endif()
endfunction()
