// A trial launch that looks for its refusal keeps a size from the launches after it.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cstdio>

__global__ void noop() {}
int main(int argc, char **argv) {
  int threads = argc > 1 ? atoi(argv[1]) : 256;
  noop<<<1, threads>>>();
  cudaError_t status = cudaGetLastError();
  if (status == cudaErrorInvalidValue) {
    printf("block size %d: not supported by this GPU\n", threads);
    return 2;
  }
  CHECK(status);
  if (threads == 2048) small<<<1, 512>>>(); // want: may-fail
}
