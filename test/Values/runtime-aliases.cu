// A runtime function means the same through an alias or a pointer.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

constexpr auto gpuGetLastError = cudaGetLastError;
constexpr auto gpuGetAttribute = cudaDeviceGetAttribute;
constexpr cudaError_t (*gpuSetAttribute)(const void *, cudaFuncAttribute, int) = cudaFuncSetAttribute;

void fallsBack() {
  small<<<1, 512>>>(); // want: unknown "handles the error"
  if (gpuGetLastError()) small<<<2, 256>>>();
}
void stops() {
  small<<<1, 512>>>(); // want: fails
  CHECK(gpuGetLastError());
}
void asks() {
  int most;
  gpuGetAttribute(&most, cudaDevAttrMaxThreadsPerBlock, 0);
  plain<<<1, most>>>(); // want: fits block=1024
}
void optsIn() {
  gpuSetAttribute((void *)own<0>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  own<0><<<1, 32, 65536>>>(); // want: fits
  own<0><<<1, 32, 65537>>>(); // want: fails
}

// Code that is not known may ask for the error too.
bool lastLaunchFailed(), converged();
void throughPointer(cudaError_t (*lastError)()) {
  small<<<1, 512>>>(); // want: may-fail
  if (lastError()) small<<<2, 256>>>();
}
void inOtherFile() {
  small<<<1, 512>>>(); // want: may-fail
  if (lastLaunchFailed()) small<<<2, 256>>>();
}
void otherQuestion() {
  small<<<1, 512>>>(); // want: fails
  if (converged()) small<<<2, 256>>>();
}
