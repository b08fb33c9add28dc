// Keeps about 80 values live, so that a block of 1024 threads cannot launch.
__device__ __forceinline__ void useManyRegisters(volatile float *Data) {
  float Values[80];
#pragma unroll
  for (int I = 0; I < 80; ++I)
    Values[I] = Data[I];
#pragma unroll
  for (int I = 0; I < 80; ++I)
    Data[I] = Values[79 - I];
}
