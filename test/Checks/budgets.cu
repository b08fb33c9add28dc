// RUN: rm -rf %t && mkdir %t && cp %s %t/a.cu
// RUN: printf 'checks:\n  unbounded-block: warning\n' > %t/.occupancy-guard.yaml
// RUN: not occupancy-guard compile --min-occupancy 60 --max-spill-bytes 0 -- nvcc -arch=sm_90 \
// RUN:   -I%{inputs}/cases -c %t/a.cu -o %t/a.o 2>&1 | FileCheck %s --implicit-check-not='{{error:|warning:}}'
#include "suite.cuh"

__global__ void light() {}
__global__ void __launch_bounds__(1024, 2) spilling(float *p, int n) { work<40>(p, n); }

void launches(int n) {
  light<<<1, 64>>>();
  // CHECK: a.cu:[[#@LINE+1]]:3: error: {{.*}}occupancy is 50.0%, limited by blocks{{.*}}[occupancy]
  light<<<1, 32>>>();
  // CHECK: a.cu:[[#@LINE+1]]:3: error: {{.*}}spills {{[0-9]+}} bytes{{.*}}[spills]
  spilling<<<1, 1024>>>(nullptr, 0);
  // CHECK: a.cu:[[#@LINE+1]]:3: warning: {{.*}}up to 1024 threads launch [unbounded-block]
  light<<<1, n>>>();
  light<<<1, n % 512>>>();
}
