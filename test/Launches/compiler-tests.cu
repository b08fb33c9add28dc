// A project's files see the macros of nvcc's host pass.
// RUN: %{verdicts} %s -- -I%{inputs} -DN=4 -DM=2 -O2 -Xcompiler=-fPIC
// RUN: occupancy-guard report %t.dir | FileCheck %s
// CHECK: 1 of 1 file analysed
// CHECK-NOT: gap
#ifdef __NVCC__
#include "launches.cuh"
#else
#include <hip/hip_runtime.h>
#endif

#ifdef __NVCC__
#define THREADS 128
#define TUNED
constexpr int kThreads = 128;
#else
#define THREADS 512
constexpr int kThreads = 512;
#endif
#ifndef TUNED
#define DERIVED 512
#else
#define DERIVED 128
#endif
#if defined(__GNUC__) || defined(__clang__)
#define EVERYWHERE 512
#endif

template <int K> void launch() { small<<<1, K>>>(); } // want: fits
static int threads() {
#if !defined(__clang__) && !defined(__CUDA__) && !__llvm__ && !__NVPTX__
  return 128;
#endif
  return 512;
}
void macro() { small<<<1, THREADS>>>(); } // want: fits
void constant() { small<<<1, kThreads>>>(); } // want: fits
void derived() { small<<<1, DERIVED>>>(); } // want: fits
void argument() { launch<kThreads>(); }
void helper() { small<<<1, threads()>>>(); } // want: fits
void sameUnderBoth() { small<<<1, EVERYWHERE>>>(); } // want: fails
void pragmaOnly() {
#ifdef __NVCC__
#pragma nv_diag_suppress 177
#endif
  small<<<1, 512>>>(); // want: fails
}
#ifdef __NVCC__
void nvccOnly() { small<<<1, 512>>>(); } // want: fails
#endif

#if __CUDACC__ && __GNUC__ >= 5 && __GNUC_PREREQ(5, 1) && __OPTIMIZE__ && !defined(__PIE__)
void versions() { small<<<1, 512>>>(); } // want: fails
#endif
void versionInCode() { small<<<1, (__GNUC__ > 4 ? 128 : 512)>>>(); } // want: fits
void shortNames() { small<<<1, 64 * N * M>>>(); } // want: fails

// Clang reads cuda.h ahead of every source, and nvcc does not.
#if CUDA_VERSION >= 11000
void driverVersion() { small<<<1, 512>>>(); }
#else
void driverVersion() { small<<<1, 128>>>(); } // want: fits
#endif

// No macro can make Clang answer these as GCC does.
#if __has_builtin(__builtin_assume)
constexpr int kQueried = 512;
#else
constexpr int kQueried = 128;
#endif
void queried() { small<<<1, kQueried>>>(); } // want: unknown
#if defined(__clang__) && __has_builtin(__builtin_assume)
constexpr int kDecided = 128;
#else
constexpr int kDecided = 512;
#endif
void decided() { small<<<1, kDecided>>>(); } // want: fails

// GCC may define __AVX2__ for this, and Clang does not.
#pragma GCC push_options
#pragma GCC target("avx2")
#ifdef __AVX2__
constexpr int kLanes = 8;
#else
constexpr int kLanes = 1;
#endif
#pragma GCC pop_options
void byInstructionSet() { small<<<1, 512 / kLanes>>>(); } // want: unknown
