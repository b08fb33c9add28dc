cmake_minimum_required(VERSION 3.25)

# Written on an A100, and shipped to people with an RTX 3090 too.
set(CMAKE_CUDA_ARCHITECTURES 80 86 CACHE STRING "GPUs to compile for")
project(Histogram LANGUAGES CUDA)

option(FIXED "Ask the GPU how much shared memory a block can have" OFF)

add_executable(histogram histogram.cu)
target_compile_features(histogram PRIVATE cuda_std_17)
target_compile_definitions(histogram PRIVATE $<$<BOOL:${FIXED}>:FIXED>)

find_package(OccupancyGuard REQUIRED)
occupancy_guard(histogram REMARKS)
