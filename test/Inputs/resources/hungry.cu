// More than 64 registers, unless it is made to spill.
__global__ void hungry(float *data, int trips) {
  float a[72];
#pragma unroll
  for (int i = 0; i < 72; ++i)
    a[i] = data[i + threadIdx.x];
#pragma unroll 1
  while (trips--) {
#pragma unroll
    for (int i = 0; i < 72; ++i)
      a[i] = fmaf(a[i], a[(i + 1) % 72], 1.f);
  }
#pragma unroll
  for (int i = 0; i < 72; ++i)
    data[i + threadIdx.x] = a[i];
}
