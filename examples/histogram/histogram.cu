// A histogram of 15-bit samples. Each block counts in shared memory, and adds
// its counts to the result at the end.
//
// The 32,768 bins take 128 KiB. An A100 (sm_80) gives a block up to 163 KiB, so
// the program works there. An RTX 3090 (sm_86) gives 99 KiB, and refuses the
// launch. With FIXED, the program counts as many bins per pass as fit.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

constexpr int Bins = 1 << 15;
constexpr int Blocks = 128;
constexpr int Threads = 512;

__global__ void countBins(const unsigned short *Samples, int NumSamples,
                          unsigned *Counts, int FirstBin, int NumBins) {
  extern __shared__ unsigned BlockCounts[];
  for (int Bin = threadIdx.x; Bin < NumBins; Bin += blockDim.x)
    BlockCounts[Bin] = 0;
  __syncthreads();

  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < NumSamples;
       I += gridDim.x * blockDim.x) {
    int Bin = Samples[I] - FirstBin;
    if (Bin >= 0 && Bin < NumBins)
      atomicAdd(&BlockCounts[Bin], 1);
  }
  __syncthreads();

  for (int Bin = threadIdx.x; Bin < NumBins; Bin += blockDim.x)
    if (BlockCounts[Bin] != 0)
      atomicAdd(&Counts[FirstBin + Bin], BlockCounts[Bin]);
}

static void check(cudaError_t Status) {
  if (Status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(Status));
    std::exit(1);
  }
}

static void histogram(const unsigned short *Samples, int NumSamples,
                      unsigned *Counts) {
  int Bytes = Bins * sizeof(unsigned);
#ifdef FIXED
  int MostBytes = 0;
  check(cudaDeviceGetAttribute(&MostBytes,
                               cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  Bytes = std::min(Bytes, MostBytes);
#endif
  cudaFuncSetAttribute(countBins, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       Bytes);

  int BinsPerPass = Bytes / sizeof(unsigned);
  for (int First = 0; First < Bins; First += BinsPerPass)
    countBins<<<Blocks, Threads, Bytes>>>(Samples, NumSamples, Counts, First,
                                          std::min(BinsPerPass, Bins - First));
  check(cudaGetLastError());
}

int main() {
  constexpr int NumSamples = 1 << 24;
  unsigned short *Samples = nullptr;
  unsigned *Counts = nullptr;
  check(cudaMallocManaged(&Samples, NumSamples * sizeof(*Samples)));
  check(cudaMallocManaged(&Counts, Bins * sizeof(*Counts)));
  check(cudaMemset(Counts, 0, Bins * sizeof(*Counts)));
  for (int I = 0; I < NumSamples; ++I)
    Samples[I] = I % Bins;

  histogram(Samples, NumSamples, Counts);
  check(cudaDeviceSynchronize());
  std::printf("the last bin holds %u samples\n", Counts[Bins - 1]);
}
