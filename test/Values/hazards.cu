// Inputs that crash the program, or make a checked call fail, do not come to the launch.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cassert>
#include <cstdio>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

void divides(int tile) { printf("%d", 4096 / (32 / tile)); if (tile == 64) small<<<1, 512>>>(); } // want: may-fail
void dividesWell(int tile) { printf("%d", 4096 / (64 / tile)); if (tile == 64) small<<<1, 512>>>(); } // want: fails
void dividesLater(int tile) { if (tile == 64) small<<<1, 512>>>(); printf("%d", 4096 / (32 / tile)); } // want: fails
void dividesByAny(int n) { printf("%d", 4096 / (n / 32)); small<<<1, 512>>>(); } // want: fails
void dividesSometimes(int tile, bool prints) { if (prints) printf("%d", 4096 % (32 / tile)); if (tile == 64) small<<<1, 512>>>(); } // want: fails
void shifts(int bits) { printf("%u", 1u << bits); if (bits == 32) small<<<1, 512>>>(); } // want: may-fail
void shiftsWell(int bits) { printf("%u", 1u << bits); if (bits == 31) small<<<1, 512>>>(); } // want: fails
void indexes(int level) { int counts[3]; counts[level] = 0; if (level == 5) small<<<1, 512>>>(); } // want: may-fail
void indexesWell(int level) { int counts[3]; counts[level] = 0; if (level == 2) small<<<1, 512>>>(); } // want: fails

void pads(int tile) { std::vector<float> padding(32 - tile); if (tile == 64) small<<<1, 512>>>(); } // want: may-fail
void padsWell(int tile) { std::vector<float> padding(128 - tile); if (tile == 64) small<<<1, 512>>>(); } // want: fails
void padsOnDevice(int tile) { void *p; CHECK(cudaMalloc(&p, 32 - tile)); if (tile == 64) small<<<1, 512>>>(); } // want: may-fail

__constant__ float taps[32 * 32];
static void upload(const float *filter, int side) { CHECK(cudaMemcpyToSymbol(taps, filter, side * side * sizeof *filter)); }
void wideFilter(const float *filter) { upload(filter, 33); small<<<1, 512>>>(); } // want: may-fail
void usualFilter(const float *filter) { upload(filter, 32); small<<<1, 512>>>(); } // want: fails
void chosenFilter(const float *filter, int side) {
  upload(filter, side);
  if (side == 16) small<<<1, 512>>>(); // want: fails
  if (side == 64) small<<<1, 512>>>(); // want: may-fail
}

void looksUp(const std::map<std::string, int> &known, int tile) { known.at("tile" + std::to_string(tile)); if (tile == 64) small<<<1, 512>>>(); } // want: may-fail
void looksUpOther(const std::map<std::string, int> &known, int tile, int rows) { known.at(std::to_string(rows)); if (tile == 64) small<<<1, 512>>>(); } // want: fails

struct Fatal { ~Fatal() { abort(); } };
void deletes(int tile) { if (tile > 32) delete new Fatal; if (tile == 64) small<<<1, 512>>>(); } // want: unreachable
void owns(int tile) { if (tile > 32) std::make_unique<Fatal>(); if (tile == 64) small<<<1, 512>>>(); } // want: unreachable
void ownsLoosely(int tile) { if (tile > 64) std::make_unique<Fatal>(); if (tile == 64) small<<<1, 512>>>(); } // want: fails

void promises(int tile, std::exception_ptr tooWide) {
  std::promise<void> checked;
  if (tile > 32) checked.set_exception(tooWide); else checked.set_value();
  checked.get_future().get();
  if (tile == 64) small<<<1, 512>>>(); // want: may-fail
}

void wraps(unsigned n) { if (n > 0 && (n << 11) <= 256) small<<<1, n << 11>>>(); } // want: may-fail
void eitherArm(int n) { int threads = n << 11; puts(threads > 256 ? "wide" : "narrow"); small<<<1, threads>>>(); } // want: fails

void layers(int count) {
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CHECK(cudaMalloc3DArray(&array, &format, make_cudaExtent(64, 64, count), cudaArrayLayered));
  if (count == 4096) small<<<1, 512>>>(); // want: may-fail
  if (count == 64) small<<<1, 512>>>(); // want: fails
  small<<<count, 512>>>(); // want: fails
}
void lattice(size_t side) {
  void *cells;
  CHECK(cudaMalloc(&cells, side * side * side));
  if (side == 1024) small<<<1, 512>>>(); // want: fails
  if (side == 4096) small<<<1, 512>>>(); // want: may-fail
}
void channel(int bits) {
  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc(bits, 0, 0, 0, cudaChannelFormatKindUnsigned);
  CHECK(cudaMallocArray(&array, &format, 512, 512));
  if (bits == 64) small<<<1, 512>>>(); // want: may-fail
}

__global__ void checksCount(int count) { assert(count <= 1024); }
__global__ void usesCount(int count) {}
void checkedOnDevice(int count) { checksCount<<<1, 1>>>(count); CHECK(cudaDeviceSynchronize()); if (count > 1024) small<<<1, 512>>>(); } // want: may-fail
void usedOnDevice(int count) { usesCount<<<1, 1>>>(count); CHECK(cudaDeviceSynchronize()); if (count > 1024) small<<<1, 512>>>(); } // want: fails
void waived() { usesCount<<<1, 1>>>(1); if (cudaDeviceSynchronize()) { puts("Waived."); return; } small<<<1, 512>>>(); } // want: may-fail
__global__ void checksPointer(float *data, int count) { assert(data && count > 0); }
void otherAssertion(float *data, int count) { checksPointer<<<1, 1>>>(data, count); CHECK(cudaDeviceSynchronize()); if (count > 1024) small<<<1, 512>>>(); } // want: fails

void pitched(int side) {
  void *image;
  size_t pitch;
  CHECK(cudaMallocPitch(&image, &pitch, side * sizeof(float), side));
  if (side >= 32) small<<<1, 512>>>(); // want: fails
}
void fixedPitch(void *to, const void *from, int side) {
  CHECK(cudaMemcpy2D(to, 128, from, 128, side * 4, side, cudaMemcpyHostToDevice));
  if (side == 32) small<<<1, 512>>>(); // want: fails
  if (side == 64) small<<<1, 512>>>(); // want: may-fail
}

struct Backend { virtual void require(int bits) const = 0; };
void askedBackend(const Backend &backend, int bits, int rows) {
  backend.require(bits);
  if (bits == 64) small<<<1, 512>>>(); // want: may-fail
  if (rows == 64) small<<<1, 512>>>(); // want: fails
}

void probedBlock(int threads) {
  usesCount<<<1, threads>>>(0);
  cudaError_t status = cudaGetLastError();
  if (status == cudaErrorInvalidValue) exit(2);
  CHECK(status);
  if (threads == 2048) small<<<1, 512>>>(); // want: may-fail
}
void checkedBlock(int threads) {
  usesCount<<<1, threads>>>(0);
  CHECK(cudaGetLastError());
  if (threads == 1024) small<<<1, 512>>>(); // want: fails
}
