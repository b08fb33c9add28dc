file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(occupancy-guard-parse ${sources})
target_link_libraries(occupancy-guard-parse PRIVATE
  OccupancyGuardCache OccupancyGuardLaunches "${OCCUPANCY_GUARD_CLANG_LIBRARY}" LLVM)
set_target_properties(occupancy-guard-parse PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/libexec>")
