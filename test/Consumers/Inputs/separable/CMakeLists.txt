# Each failing target holds a launch that only its device link shows to fail.
cmake_minimum_required(VERSION 3.25)
project(Separable LANGUAGES CXX CUDA)
find_package(OccupancyGuard REQUIRED)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(link "$ENV{OCCUPANCY_GUARD_INPUTS}/link")

add_executable(program "$ENV{OCCUPANCY_GUARD_INPUTS}/cases/regs_rdc_callee.cu")
occupancy_guard(program)

# Of the rest, only the objects are guarded.
add_library(objects OBJECT "${link}/caller.cu" "${link}/callee.cu")
occupancy_guard(objects)

add_library(shared SHARED $<TARGET_OBJECTS:objects>)
add_library(resolved STATIC $<TARGET_OBJECTS:objects>)
set_target_properties(shared resolved PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)

add_library(open STATIC $<TARGET_OBJECTS:objects>)
add_executable(consumer "${link}/main.cpp")
set_target_properties(consumer PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_link_libraries(consumer PRIVATE open)
