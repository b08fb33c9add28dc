// Kernels that claim resources. Each is launched with zero trips, and returns
// at once. `Id` makes a copy whose attributes no other launch has touched.
#include <cstdio>
#include <cstdlib>

template <int Floats, int SharedBytes> __device__ __forceinline__ void claim(float *data, int trips) {
  if (trips == 0)
    return;
  if constexpr (SharedBytes > 0) {
    __shared__ volatile char tile[SharedBytes];
    tile[trips] = 1;
    data[0] = tile[threadIdx.x];
  }
  float live[Floats];
#pragma unroll
  for (int i = 0; i < Floats; ++i)
    live[i] = data[i + threadIdx.x];
#pragma unroll 1
  while (trips--) {
#pragma unroll
    for (int i = 0; i < Floats; ++i)
      live[i] = fmaf(live[i], live[(i + 1) % Floats], 1.f);
  }
#pragma unroll
  for (int i = 0; i < Floats; ++i)
    data[i + threadIdx.x] = live[i];
}

template <int Bytes, int Id> __global__ void tiled(float *data, int trips) { claim<1, Bytes>(data, trips); }

template <int Registers> __global__ void __maxnreg__(Registers) hungry(float *data, int trips) {
  claim<Registers, 0>(data, trips);
}

template <int Threads> __global__ void __launch_bounds__(Threads) bounded(float *, int) {}

// The host pass sees another bound than the one that counts.
#ifdef __CUDA_ARCH__
#define DEVICE_BOUND 192
#else
#define DEVICE_BOUND 768
#endif
template <int> __global__ void __launch_bounds__(DEVICE_BOUND) boundedOnDevice(float *, int) {}

#if HAS_CLUSTERS
template <int X, int Y, int Id> __global__ void __cluster_dims__(X, Y, 1) clustered(float *, int) {}
template <int Blocks> __global__ void __launch_bounds__(1024, 1, Blocks) clusterBounded(float *, int) {}
#endif

/// Defined in another file, so only the device link knows what it needs.
template <int Floats, int Bytes> __device__ void callee(float *data, int trips);
template <int Floats, int Bytes> __global__ void calling(float *data, int trips) { callee<Floats, Bytes>(data, trips); }

static float *const NoData = nullptr;
static int NoTrips = 0;
static void *Arguments[] = {(void *)&NoData, &NoTrips};

/// Prints what became of the launch on `line`.
static void record(int line) {
  cudaError_t launched = cudaGetLastError(), finished = cudaDeviceSynchronize();
  if (finished != cudaSuccess) {
    std::fprintf(stderr, "line %d: the GPU is unusable: %s\n", line, cudaGetErrorName(finished));
    std::exit(1);
  }
  std::printf("%d %s\n", line, cudaGetErrorName(launched));
}
