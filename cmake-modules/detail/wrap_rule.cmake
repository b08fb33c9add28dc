# _occupancy_guard_wrap_rule(<target> COMPILE|LINK <word>...)
#
# Puts a command in front of the target's RULE_LAUNCH_<rule>, which it may have
# inherited. CMake pastes that into the build file as it is, so quoting is ours.
function(_occupancy_guard_wrap_rule target rule)
  set(command "")
  foreach(word IN LISTS ARGN)
    if(word MATCHES "[^A-Za-z0-9_./=,+-]")
      string(REPLACE "'" "'\\''" word "${word}")
      set(word "'${word}'")
    endif()
    string(APPEND command "${word} ")
  endforeach()
  # Makefiles keep link commands in a script that Make does not read.
  if(CMAKE_GENERATOR MATCHES "Ninja" OR rule STREQUAL "COMPILE")
    string(REPLACE "$" "$$" command "${command}")
  endif()

  get_property(existing TARGET "${target}" PROPERTY RULE_LAUNCH_${rule})
  if(existing MATCHES "^ *[A-Za-z_][A-Za-z0-9_]*=")
    string(PREPEND existing "env ")
  endif()
  set_property(TARGET "${target}" PROPERTY RULE_LAUNCH_${rule} "${command}${existing}")
endfunction()
