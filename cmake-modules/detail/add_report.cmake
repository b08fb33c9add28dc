# _occupancy_guard_add_report()
#
# Adds the target occupancy-report, which writes and prints the report.
function(_occupancy_guard_add_report)
  get_property(program GLOBAL PROPERTY _OCCUPANCY_GUARD_PROGRAM)
  get_property(tool_target GLOBAL PROPERTY _OCCUPANCY_GUARD_TOOL_TARGET)

  # It depends on no target: a report is wanted most when the build fails.
  add_custom_target(occupancy-report
    COMMAND "${program}" report . --format json --output occupancy-report.json --print
    BYPRODUCTS occupancy-report.json
    COMMENT "Writing occupancy-report.json"
    USES_TERMINAL VERBATIM)
  if(tool_target)
    add_dependencies(occupancy-report ${tool_target})
  endif()
endfunction()
