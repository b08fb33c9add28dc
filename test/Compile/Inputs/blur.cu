#ifndef ATTRIBUTES
#define ATTRIBUTES
#endif

namespace {
// Keeps 90 values alive at once, so 1024 threads need too many registers.
__global__ void ATTRIBUTES blur(volatile float *data) {
  float values[90];
#pragma unroll
  for (int i = 0; i < 90; ++i)
    values[i] = data[i];
#pragma unroll
  for (int i = 0; i < 90; ++i)
    data[i] = values[89 - i];
}
} // namespace

int main() { blur<<<1, BLOCK>>>(nullptr); }
