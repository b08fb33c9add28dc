// An ordinary request for memory is taken to succeed, and one that cannot or may not is not.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cuda.h>
#include <new>
#include <sys/mman.h>
#include <vector>

void ordinary() { std::vector<float> host(512); small<<<1, host.size()>>>(); } // want: fails
static void made(int n) { std::vector<float> host(n); small<<<1, n>>>(); } // want: unreachable
static void resized(int n) { std::vector<float> host; host.resize(n); small<<<1, n>>>(); } // want: unreachable
static void reserved(int n) { std::vector<float> host; host.reserve(n); small<<<1, n>>>(); } // want: unreachable
static void created(int n) { float *host = new float[n]; small<<<1, n>>>(); delete[] host; } // want: unreachable
static void quietly(int n) { if (new (std::nothrow) float[n]) small<<<1, n>>>(); } // want: unreachable
static void checked(int n) { if (malloc(n * sizeof(float))) small<<<1, n>>>(); } // want: unreachable
static void unchecked(int n) { malloc(n * sizeof(float)); small<<<1, n>>>(); } // want: fails
static void onDevice(int n) { float *p; CHECK(cudaMalloc(&p, n * sizeof *p)); small<<<1, n>>>(); } // want: may-fail
void negative(int which) {
  if (which == 0) made(-1);
  if (which == 1) resized(-1);
  if (which == 2) reserved(-1);
  if (which == 3) created(-1);
  if (which == 4) quietly(-1);
  if (which == 5) checked(-1);
  if (which == 6) unchecked(-1);
  if (which == 7) onDevice(-1);
}
void caught() {
  int n = -1;
  try { std::vector<float> host(n); } catch (...) { n = 64; }
  small<<<1, n>>>(); // want: fits block=64
}

void hugeOnHost() { if (calloc(size_t(1) << 33, 4)) small<<<1, 512>>>(); } // want: may-fail
void largeOnHost() { if (calloc(size_t(1) << 30, 4)) small<<<1, 512>>>(); } // want: fails
void oddAlignment() { void *p; if (!posix_memalign(&p, 3000, 4096)) small<<<1, 512>>>(); } // want: may-fail
void usualAlignment() { void *p; if (!posix_memalign(&p, 4096, 3000)) small<<<1, 512>>>(); } // want: fails

static bool makesArray(size_t width, size_t height) {
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  return cudaMallocArray(&array, &format, width, height) == cudaSuccess;
}
void tallArray() { if (makesArray(512, 100000)) small<<<1, 512>>>(); } // want: may-fail
void emptyArray() { if (makesArray(0, 512)) small<<<1, 512>>>(); } // want: may-fail
void usualArray() { if (makesArray(4096, 0)) small<<<1, 512>>>(); } // want: fails

static bool makesVolume(size_t depth) {
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  return cudaMalloc3DArray(&array, &format, make_cudaExtent(8, 8, depth)) == cudaSuccess;
}
void deepVolume() { if (makesVolume(70000)) small<<<1, 512>>>(); } // want: may-fail
void usualVolume() { if (makesVolume(256)) small<<<1, 512>>>(); } // want: fails

static bool makesRows(size_t rows) {
  void *p;
  size_t pitch;
  return cudaMallocPitch(&p, &pitch, 1 << 20, rows) == cudaSuccess;
}
void manyRows() { if (makesRows(1 << 20)) small<<<1, 512>>>(); } // want: may-fail
void fewRows() { if (makesRows(1 << 10)) small<<<1, 512>>>(); } // want: fails

static bool clears(size_t bytes) {
  void *p;
  CHECK(cudaMalloc(&p, 1024));
  return cudaMemset(p, 0, bytes) == cudaSuccess;
}
void pastTheEnd() { if (clears(1025)) small<<<1, 512>>>(); } // want: may-fail
void toTheEnd() { if (clears(1024)) small<<<1, 512>>>(); } // want: fails

void noSuchDevice() { CHECK(cudaSetDevice(-1)); small<<<1, 512>>>(); } // want: may-fail
void noPath() { if (fopen("", "r")) small<<<1, 512>>>(); } // want: unreachable

static bool allocates(size_t bytes) { void *p; return cudaMalloc(&p, bytes) == cudaSuccess; }
static bool allocatesByDriver(size_t bytes) { CUdeviceptr p; return cuMemAlloc(&p, bytes) == CUDA_SUCCESS; }
static bool registers(void *host, size_t bytes) { return cudaHostRegister(host, bytes, 0) == cudaSuccess; }
static bool maps(size_t bytes) { return mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED; }
static bool reads(void *host, size_t bytes) { return fread(host, bytes, 1, stdin) == 1; }
void noBytes() { if (allocates(0)) small<<<0, 64>>>(); } // want: fails
void noBytesByDriver() { if (allocatesByDriver(0)) small<<<0, 64>>>(); } // want: may-fail
void bytesByDriver() { if (allocatesByDriver(64)) small<<<0, 64>>>(); } // want: fails
void noBytesRegistered(void *host) { if (registers(host, 0)) small<<<0, 64>>>(); } // want: may-fail
void bytesRegistered(void *host) { if (registers(host, 64)) small<<<0, 64>>>(); } // want: fails
void noBytesMapped() { if (maps(0)) small<<<0, 64>>>(); } // want: unreachable
void bytesMapped() { if (maps(64)) small<<<0, 64>>>(); } // want: fails
void noBytesRead(void *host) { if (reads(host, 0)) small<<<0, 64>>>(); } // want: unreachable
void bytesRead(void *host) { if (reads(host, 64)) small<<<0, 64>>>(); } // want: fails
