// Keeps 48 doubles, which is 96 registers, live across a loop.
__device__ double churn(const double *In, int Steps) {
  constexpr int N = 48;
  double Live[N], Total = 0;
#pragma unroll
  for (int I = 0; I < N; ++I)
    Live[I] = In[threadIdx.x + I];
#pragma unroll 1
  for (int Step = 0; Step < Steps; ++Step)
#pragma unroll
    for (int I = 0; I < N; ++I)
      Live[I] = Live[I] * In[Step] + Live[(I + 1) % N];
#pragma unroll
  for (int I = 0; I < N; ++I)
    Total += Live[I];
  return Total;
}
