// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cuda.h>

void runtime() { cudaLaunchKernel((void *)small, 1, 512, nullptr, 0, 0); } // want: fails
void typed() { cudaLaunchKernel(small, 1, 128, nullptr); } // want: fits
void extended() {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 512;
  cudaLaunchKernelEx(&config, small); // want: fails
  config.blockDim.x = 64;
  cudaLaunchKernelExC(&config, (void *)small, nullptr); // want: fits
}
void unseenAttributes(cudaLaunchAttribute *attributes, int count) {
  cudaLaunchConfig_t config{1, 32, 0, nullptr, attributes, unsigned(count)};
  cudaLaunchKernelEx(&config, small); // want: unknown
}
void graph(cudaGraph_t g) {
  cudaGraphNode_t node;
  cudaKernelNodeParams params = {};
  params.func = (void *)small;
  params.gridDim = dim3(1, 70000);
  params.blockDim = 32;
  cudaGraphAddKernelNode(&node, g, nullptr, 0, &params); // want: fails grid-size
}
void genericGraphNode(cudaGraph_t g) {
  cudaGraphNode_t node;
  cudaGraphNodeParams params = {cudaGraphNodeTypeKernel};
  params.kernel.func = (void *)small;
  params.kernel.gridDim = 1;
  params.kernel.blockDim = 512;
#if CUDART_VERSION >= 13000
  cudaGraphAddNode(&node, g, nullptr, nullptr, 0, &params); // want: fails
#endif
}
void driver(CUfunction f) {
  cuLaunchKernel(f, 1, 1, 1, 64, 32, 1, 0, 0, nullptr, nullptr); // want: fails block-size
  cuLaunchKernel(f, 1, 1, 1, 32, 32, 1, 0, 0, nullptr, nullptr); // want: unknown "decided at run time"
}
void driverWithKnownKernel() {
  cudaFunction_t f;
  cudaGetFuncBySymbol(&f, (void *)small);
  cuLaunchKernel(f, 1, 1, 1, 512, 1, 1, 0, 0, nullptr, nullptr); // want: fails launch-bounds
}
void unknownKernel(void (*kernel)()) { kernel<<<1, 512>>>(); } // want: unknown
__global__ void elsewhere();
void inOtherFile() { elsewhere<<<1, 512>>>(); } // want: unknown "another file"
