// A launch in a library is shown at the user's call, with the library's own block size.
// RUN: %{verdicts} %s -- -I%{inputs}
#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

void fill(float *p, int n) { thrust::fill(thrust::device, p, p + n, 1.f); } // want: fits block=256
void sum(void *scratch, size_t bytes, int *in, int *out, int n) {
  cub::DeviceReduce::Sum(scratch, bytes, in, out, n); // want: fits
}
