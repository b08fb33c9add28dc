// RUN: nvcc -cubin -arch=sm_90a %s -o %t.cubin
// RUN: occupancy-guard inspect %t.cubin --format json | FileCheck %s
// RUN: nvcc -fatbin -gencode arch=compute_100f,code=sm_100f %s -o %t.fatbin
// RUN: occupancy-guard inspect %t.fatbin --format json | sed s/sm_100f/sm_90a/ | FileCheck %s

// CHECK-LABEL: "name": "a_bounded"
// CHECK-NEXT: "arch": "sm_90a"
// CHECK: "max_threads": 128,
// CHECK-NEXT: "max_cluster_size": 4,
// CHECK-NEXT: "required_block": null,
// CHECK-NEXT: "grid_counts_clusters": false,
// CHECK-NEXT: "cluster_dims": null,
// CHECK-NEXT: "requires_cluster": false,
__global__ void __launch_bounds__(128, 1, 4) a_bounded() {}

// CHECK-LABEL: "name": "b_clustered"
// CHECK: "cluster_dims": [{{[[:space:]]+}}2,{{[[:space:]]+}}3,{{[[:space:]]+}}1
// CHECK: "requires_cluster": true,
__global__ void __cluster_dims__(2, 3, 1) b_clustered() {}

// CHECK-LABEL: "name": "c_sized"
// CHECK: "required_block": [{{[[:space:]]+}}64,{{[[:space:]]+}}2,{{[[:space:]]+}}1
// CHECK: "grid_counts_clusters": true,
// CHECK: "max_block": 128,
__global__ void __block_size__((64, 2, 1), (2, 1, 1)) c_sized() {}

// Dynamic shared memory makes a section that holds only the driver's share.
// CHECK-LABEL: "name": "d_dynamic"
// CHECK: "static_shared": 0,
__global__ void d_dynamic(float *p) {
  extern __shared__ float dynamic[];
  *p = dynamic[1];
}
