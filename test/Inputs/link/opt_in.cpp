#include <cuda_runtime_api.h>
void tiled();
void optIn() {
  cudaFuncSetAttribute(reinterpret_cast<const void *>(tiled),
                       cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
}
