# _occupancy_guard_wrap_link(<target> <flags>)
#
# Has the guard judge the target once it is linked or archived. Unlike
# POST_BUILD, the rule can be set on a target of another directory, and shows
# the guard what was linked. A new tool links again by way of the objects: with
# Clang, CMake would hand LINK_DEPENDS to nvlink as inputs.
function(_occupancy_guard_wrap_link target flags)
  get_property(program GLOBAL PROPERTY _OCCUPANCY_GUARD_PROGRAM)
  _occupancy_guard_wrap_rule("${target}" LINK "${program}" link ${flags} --)
endfunction()
