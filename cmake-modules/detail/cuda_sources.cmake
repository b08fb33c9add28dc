# _occupancy_guard_cuda_sources(<out> <target>)
#
# Sets <out> to the absolute paths of the target's CUDA sources, as far as they
# can be known before generator expressions are evaluated. The launcher guards
# every CUDA compilation, whether or not it is found here.
function(_occupancy_guard_cuda_sources out target)
  get_property(sources TARGET "${target}" PROPERTY SOURCES)
  get_property(inherited TARGET "${target}" PROPERTY _OCCUPANCY_GUARD_INHERITED_SOURCES)
  get_property(source_dir TARGET "${target}" PROPERTY SOURCE_DIR)
  get_property(binary_dir TARGET "${target}" PROPERTY BINARY_DIR)

  # The paths inside `$<$<CONFIG:Debug>:a.cu;b.cu>` and the like.
  list(APPEND sources ${inherited})
  list(TRANSFORM sources REPLACE "^\\$<.*[:,]" "")
  list(TRANSFORM sources REPLACE ">+$" "")
  list(FILTER sources EXCLUDE REGEX "^$|\\$<")

  set(found "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${source_dir}" NORMALIZE OUTPUT_VARIABLE path)
    if(NOT EXISTS "${path}")
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${binary_dir}" NORMALIZE OUTPUT_VARIABLE path)
    endif()
    if(path MATCHES "\\.cu$")
      list(APPEND found "${path}")
    elseif(EXISTS "${path}")
      get_source_file_property(language "${path}" TARGET_DIRECTORY "${target}" LANGUAGE)
      if(language STREQUAL "CUDA")
        list(APPEND found "${path}")
      endif()
    endif()
  endforeach()
  set(${out} "${found}" PARENT_SCOPE)
endfunction()
