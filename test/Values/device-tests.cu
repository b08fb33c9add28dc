// A failure is an error unless a test of the card, or a condition that is lost, may avoid it.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <vector>

struct Info { int level; };
struct Tensor { int dtype() const; bool contiguous; };
Info gpuInfo();
void probe(int *);
cudaError_t setUp();
extern bool useLarge;

void decidedAgainst() { if (device().major >= 10) small<<<1, 512>>>(); } // want: unreachable
void decidedFor() { if (device().major == 9) small<<<1, 512>>>(); } // want: fails
void passedIn(const cudaDeviceProp &p) { small<<<1, p.maxThreadsDim[0]>>>(); } // want: fails
void byAttribute() {
  int warp;
  cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0);
  small<<<1, warp * 8>>>(); // want: fits block=256
}
void againstData(int wanted) { if (device().major >= wanted) small<<<1, 512>>>(); } // want: fails
void throughFloat() {
  float cc = device().major + device().minor * 0.1f;
  if (cc >= 10) small<<<1, 512>>>(); // want: no-error
}
void clampedByUnseenLimit() { small<<<1, std::min(512, gpuInfo().level)>>>(); } // want: unknown
void byCard() { if (device().multiProcessorCount > 150) small<<<1, 512>>>(); } // want: may-fail
void sameOnAllGpus(int n) { if (n > device().maxGridSize[0] / 2) return; small<<<n, 512>>>(); } // want: fails

void unseenCall() { if (gpuInfo().level > 9) small<<<1, 512>>>(); } // want: may-fail "gpuInfo() is defined in no analysed file"
void outParameter() { int level; probe(&level); if (level > 9) small<<<1, 512>>>(); } // want: may-fail
void global() { if (!useLarge) return; small<<<1, 512>>>(); } // want: may-fail
void byName(int cc) { if (cc >= 100) small<<<1, 512>>>(); } // want: may-fail
void viaFlag() { bool large = false; if (useLarge) large = true; if (large) small<<<1, 512>>>(); } // want: may-fail
void bothConditions() { if (useLarge && gpuInfo().level) return; small<<<1, 512>>>(); } // want: may-fail
void inLoop(int *p) {
  for (int i = 0; i < 5000; ++i) if (gpuInfo().level < i) return;
  small<<<1, 512>>>(); // want: may-fail
}
static void require() { if (!useLarge) std::exit(1); }
void exitsInHelper() { require(); small<<<1, 512>>>(); } // want: may-fail
void laterBugIsNoAlternative() {
  if (useLarge) small<<<1, 512>>>(); // want: may-fail
  small<<<1, 1024>>>(); // want: fails
}

void avoidsNothing() { if (useLarge) std::puts("large"); small<<<1, 512>>>(); } // want: fails
void neitherArmIsCertain() {
  if (useLarge) upTo<64><<<1, 512>>>(); // want: may-fail
  else upTo<128><<<1, 512>>>(); // want: may-fail
}
void allKernelsFail() { (useLarge ? upTo<64> : upTo<128>)<<<1, 512>>>(); } // want: fails
void dispatch(const Tensor &t) { if (t.dtype() == 2 && t.contiguous) small<<<1, 512>>>(); } // want: fails
void errorHandling(float **p) {
  CHECK(cudaMalloc(p, 4));
  CHECK(cudaGetLastError());
  CHECK(setUp());
  std::vector<int> host(4);
  if (host.empty() || !std::getenv("HOME")) return;
  small<<<1, 512>>>(); // want: fails
}

void onlyCalledOnNewGpus() { small<<<1, 512>>>(); } // want: may-fail "no call to 'onlyCalledOnNewGpus'"
void alsoCalledHere() { small<<<1, 512>>>(); } // want: fails
void caller() { if (device().major >= 10) onlyCalledOnNewGpus(); alsoCalledHere(); }

void byKernelLimit() {
  cudaFuncAttributes a;
  CHECK(cudaFuncGetAttributes(&a, small));
  small<<<1, a.maxThreadsPerBlock>>>(); // want: fits block=256
}
void searchByOccupancy() {
  int t = 1024, blocks = 0;
  for (; t > 32; t /= 2) {
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, small, t, 0);
    if (blocks) break;
  }
  small<<<1, t>>>(); // want: fits block=256
}
void bestForUnknownBytes(int bytes) {
  int grid, t;
  cudaOccupancyMaxPotentialBlockSize(&grid, &t, small, bytes);
  small<<<grid, t>>>(); // want: fits
}
void refusedByOccupancy() {
  int blocks;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, small, 512, 0);
  if (!blocks) std::abort();
  small<<<1, 512>>>(); // want: may-fail "with no fallback"
}
static void askOccupancy(int *blocks) { cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, small, 512, 0); }
void fallsBackAfterAsking() {
  int blocks;
  askOccupancy(&blocks);
  if (blocks)
    small<<<1, 512>>>(); // want: unreachable
  else
    small<<<2, 256>>>();
}
void skipsAfterAsking() {
  int blocks;
  askOccupancy(&blocks);
  if (blocks) small<<<1, 512>>>(); // want: may-fail "with no fallback"
}

// Device properties that arrive looking like the function's own data.
bool isLarge(const cudaDeviceProp &);
void byModel(const cudaDeviceProp &p) { if (strstr(p.name, "B200")) small<<<1, 512>>>(); } // want: may-fail
void byUnseenTest(const cudaDeviceProp &p) { if (isLarge(p)) small<<<1, 512>>>(); } // want: may-fail
struct Runner {
  int generation, limit, count;
  explicit Runner(int n);
  void run();
};
Runner::Runner(int n) : generation(device().major), count(n) {
  int value;
  cudaDeviceGetAttribute(&value, cudaDevAttrMaxThreadsPerMultiProcessor, 0);
  limit = value / 2;
}
void Runner::run() {
  if (generation >= 10) small<<<1, 512>>>(); // want: may-fail
  if (limit > 1024) small<<<1, 512>>>(); // want: may-fail
  if (count > 10) small<<<1, 512>>>(); // want: fails
}
void floatingData(float f) { if (f < 0) return; small<<<1, 512>>>(); } // want: fails
void floatingConstants() { float f = 1; if (f / 2 > 1) small<<<1, 512>>>(); } // want: no-error

void afterRefusedCarveout() {
  if (cudaFuncSetAttribute(small, cudaFuncAttributePreferredSharedMemoryCarveout, 200) == cudaSuccess)
    small<<<1, 512>>>(); // want: unreachable
}

void ifPeerAccess() { if (cudaDeviceEnablePeerAccess(0, 0) == cudaSuccess) small<<<1, 512>>>(); } // want: may-fail
void needsPeerAccess() { CHECK(cudaDeviceEnablePeerAccess(1, 0)); small<<<1, 512>>>(); } // want: fails

// A runtime does not start with a driver of an older major version.
static int driverVersion() { int version = 0; cudaDriverGetVersion(&version); return version; }
void unlessOldDriver() { if (driverVersion() >= 11000) small<<<1, 512>>>(); } // want: fails
void ifOldDriver() { if (driverVersion() < 11000) small<<<1, 512>>>(); } // want: unreachable
void ifNewDriver() { if (driverVersion() > CUDART_VERSION) small<<<1, 512>>>(); } // want: may-fail

void ifTwiceAllMemory() {
  size_t free, total;
  void *buffer;
  CHECK(cudaMemGetInfo(&free, &total));
  if (cudaMalloc(&buffer, 2 * total) == cudaSuccess) small<<<1, 512>>>(); // want: may-fail
}
