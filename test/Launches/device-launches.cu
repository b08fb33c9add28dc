// RUN: rm -rf %t && mkdir %t
// RUN: occupancy-guard compile -- nvcc -arch=sm_90 -rdc=true -c %s -o %t/a.o
// RUN: occupancy-guard report %t | FileCheck %s
__global__ void child() {}
// CHECK: device-launches.cu:[[#@LINE+1]] {{.*}}a launch from device code is not analysed
__global__ void parent() { child<<<1, 2048>>>(); }
