# occupancy_guard_all([<option of occupancy_guard>...]
#   [EXCLUDE_TARGETS <target>...] [EXCLUDE_DIRECTORIES <directory>...])
#
# Guards every target of the current project and of its subdirectories, those
# defined later too. An excluded target's commands are left as they are.
function(occupancy_guard_all)
  _occupancy_guard_parse_options(occupancy_guard_all
    "EXCLUDE_TARGETS;EXCLUDE_DIRECTORIES" "${ARGV}")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 unknown)
    message(FATAL_ERROR "occupancy_guard_all: '${unknown}' is not an option")
  endif()

  set(directories "")
  foreach(directory IN LISTS arg_EXCLUDE_DIRECTORIES)
    get_filename_component(directory "${directory}" ABSOLUTE)
    if(NOT IS_DIRECTORY "${directory}")
      message(FATAL_ERROR
        "occupancy_guard_all: EXCLUDE_DIRECTORIES: '${directory}' is not a directory")
    endif()
    list(APPEND directories "${directory}")
  endforeach()
  set_property(GLOBAL APPEND PROPERTY _OCCUPANCY_GUARD_EXCLUDED_TARGETS ${arg_EXCLUDE_TARGETS})
  set_property(GLOBAL APPEND PROPERTY _OCCUPANCY_GUARD_EXCLUDED_DIRECTORIES ${directories})

  set(root "${CMAKE_BINARY_DIR}")
  if(PROJECT_BINARY_DIR)
    set(root "${PROJECT_BINARY_DIR}")
  endif()
  set_property(DIRECTORY "${root}" PROPERTY _OCCUPANCY_GUARD_ALL TRUE)
  set_property(DIRECTORY "${root}" PROPERTY _OCCUPANCY_GUARD_FLAGS "${flags}")
  _occupancy_guard_schedule()
endfunction()
