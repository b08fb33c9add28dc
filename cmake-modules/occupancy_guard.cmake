# occupancy_guard(<target>...
#   [ARCHITECTURES <gpu>...]
#   [MIN_OCCUPANCY <percent>] [MAX_SPILL_BYTES <bytes>] [MIN_COVERAGE <percent>]
#   [BASELINE <file>] [REMARKS] [WARN_ONLY | WERROR])
#
# Stops the build of the targets when a kernel launch in them cannot run. An
# option that is not given comes from OCCUPANCY_GUARD_<OPTION>. For a target,
# the last call wins, and any call wins over occupancy_guard_all().
function(occupancy_guard)
  _occupancy_guard_parse_options(occupancy_guard "" "${ARGV}")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "occupancy_guard: expected a target")
  endif()

  foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
    if(NOT TARGET "${name}")
      message(FATAL_ERROR "occupancy_guard: '${name}' is neither a target nor an option")
    endif()
    _occupancy_guard_unalias(target "${name}")
    get_property(type TARGET "${target}" PROPERTY TYPE)
    get_property(imported TARGET "${target}" PROPERTY IMPORTED)
    if(imported OR type MATCHES "^(INTERFACE_LIBRARY|UTILITY)$")
      message(FATAL_ERROR "occupancy_guard: this build compiles nothing for '${name}'; "
        "guard the targets that compile the CUDA sources")
    endif()
    set_target_properties("${target}" PROPERTIES
      _OCCUPANCY_GUARD_FLAGS "${flags}"
      _OCCUPANCY_GUARD_NAMED_IN "${CMAKE_CURRENT_SOURCE_DIR}")
    set_property(GLOBAL APPEND PROPERTY _OCCUPANCY_GUARD_NAMED_TARGETS "${target}")
  endforeach()
  _occupancy_guard_schedule()
endfunction()
