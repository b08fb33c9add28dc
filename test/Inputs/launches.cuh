// Kernels for verdict tests. `small` launches with at most 256 threads, and compiles quickly.
#pragma once
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <cstdlib>

__global__ void __launch_bounds__(256) small() {}
__global__ void plain() {}
template <int Id> __global__ void own() {}
template <int Threads> __global__ void __launch_bounds__(Threads) upTo() {}

#define OPT_IN(kernel, bytes) \
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)
#define CHECK(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)

inline cudaDeviceProp device() {
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  return properties;
}
