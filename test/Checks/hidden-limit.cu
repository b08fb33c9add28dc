// A limit on an input that the author is unlikely to know of, and that nothing enforces. It is no
// verdict, so --werror leaves it a warning.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: occupancy-guard compile --werror -- nvcc -arch=sm_90 -I%{inputs}/cases -c %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{error:|warning:}}'
#include "suite.cuh"
#include <algorithm>
#include <cassert>

__global__ void light() {}
__global__ void heavy(float *p, int trips) { work<80>(p, trips); }

// CHECK: .cu:[[#@LINE+3]]:{{[0-9]+}}: warning: 'heavy' fails to launch on sm_90 from columns = 641: 641 threads need {{.*}} [hidden-limit]
// CHECK: note: 'columns' comes from here, and nothing tests it
// CHECK: note: {{.*}}columns <= 640{{.*}}, or give the kernel __launch_bounds__(1024)
void registers(int columns) { heavy<<<1, columns>>>(nullptr, 0); }

// CHECK: .cu:[[#@LINE+2]]:{{[0-9]+}}: warning: {{.*}} from bins = 12289: {{.*}} [hidden-limit]
// CHECK: note: {{.*}}bins <= 12288{{.*}}, or opt in with cudaFuncSetAttribute
void sharedMemory(int bins) { light<<<1, 128, bins * sizeof(float)>>>(); }

// CHECK: .cu:[[#@LINE+2]]:{{[0-9]+}}: warning: {{.*}} from rows = 65536: {{.*}} [hidden-limit]
// CHECK: note: {{.*}}swap grid.y with grid.x, which is 1 here
void countOnY(int rows) { light<<<dim3(1, rows), 32>>>(); }

// CHECK: .cu:[[#@LINE+2]]:{{[0-9]+}}: warning: {{.*}}cooperative{{.*}} [hidden-limit]
// CHECK: note: size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor
void cooperative(int blocks) { cudaLaunchCooperativeKernel((void *)light, blocks, 256, nullptr); }

// The program enforces these.
void asserted(int columns) { assert(columns <= 640); heavy<<<1, columns>>>(nullptr, 0); }
void clamped(int columns) { heavy<<<1, std::min(columns, 512)>>>(nullptr, 0); }
void returnsEarly(int bins) { if (bins > 12288) return; light<<<1, 128, bins * sizeof(float)>>>(); }
void chunked(int rows) {
  for (int y = 0; y < rows; y += 65535) light<<<dim3(1, std::min(rows - y, 65535)), 32>>>();
}

// Every CUDA programmer knows these.
void threadsPerBlock(int threads) { light<<<1, threads>>>(); }
void image(int w, int h) { light<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(); }
// The block is too large long before its shared memory is.
void bytesPerThread(int threads) { light<<<1, threads, threads * sizeof(float)>>>(); }

// A lost value is no input, so nothing shows that it can be large.
int binCount();
void lost() { light<<<1, 128, binCount() * sizeof(float)>>>(); }

// occupancy-guard: ignore(hidden-limit) the manual states the limit
void accepted(int rows) { light<<<dim3(1, rows), 32>>>(); }
// CHECK: .cu:[[#@LINE+2]]:{{[0-9]+}}: warning: {{.*}} [hidden-limit]
// occupancy-guard: ignore(registers)
void otherCheckIgnored(int rows) { light<<<dim3(1, rows), 32>>>(); }

static __global__ void optsInLate() {}
// CHECK: .cu:[[#@LINE+5]]:{{[0-9]+}}: warning: {{.*}} from n = 12289: {{.*}} [hidden-limit]
// CHECK: note: the program opts in for other sizes; make it do so for this one too
void wrongThreshold(int n) {
  if (n > 16384)
    cudaFuncSetAttribute(optsInLate, cudaFuncAttributeMaxDynamicSharedMemorySize, n * 4);
  optsInLate<<<1, 32, n * 4>>>();
}
