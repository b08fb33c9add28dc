add_library(OccupancyGuardLz4 INTERFACE)
target_link_libraries(OccupancyGuardLz4 INTERFACE "${OCCUPANCY_GUARD_LZ4_LIBRARY}")
target_include_directories(OccupancyGuardLz4 SYSTEM INTERFACE
  "${OCCUPANCY_GUARD_LZ4_INCLUDE_DIR}")

occupancy_guard_component(Gpu)
occupancy_guard_component(Record Gpu)
occupancy_guard_component(Resources Record Lz4)
occupancy_guard_component(Launches Record)
occupancy_guard_component(Values Record)
occupancy_guard_component(Checks Values)
occupancy_guard_component(Report Record)
