// The plugin needs no arguments: it reads the fat binary that Clang has just made.
// DEFINE: %{clang} = clang++ -O1 -Wno-unknown-cuda-version -I%{inputs}/cases -c %s -o %t.o \
// DEFINE:   --cuda-gpu-arch=sm_90 -fplugin=%{build}/lib/OccupancyGuard.so
// RUN: rm -f %t.o && not %{clang} -DTHREADS=1024 2>&1 | FileCheck %s && not test -e %t.o
// RUN: %{clang} -DTHREADS=256 -fplugin-arg-OccupancyGuard-remarks 2>&1 | FileCheck %s --check-prefix=FITS
// RUN: not %{clang} -DTHREADS=256 -fplugin-arg-OccupancyGuard-remark 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: OccupancyGuard: invalid argument 'remark'
#include "suite.cuh"

__global__ void heavy(float *p, int n) { work<80>(p, n); }

// CHECK: registers.cu:[[#@LINE+2]]:17: error: 'heavy' cannot launch on sm_90: 1024 threads need {{[0-9]+}} registers{{.*}}[registers]
// FITS: registers.cu:[[#@LINE+1]]:17: remark: 'heavy' on sm_90: 256 threads, {{[0-9]+}}% occupancy
void launch() { heavy<<<1, THREADS>>>(nullptr, 0); }
