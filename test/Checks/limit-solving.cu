// A limit never describes inputs that fail, or only inputs that skip the launch.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <algorithm>
#include <cmath>

void scaled(int n, float scale) {
  int rows = ceil(n / scale);
  small<<<dim3(2, rows), 64>>>(); // want: unknown "scale)) <= 65535"
}
void difference(double from, double to) {
  int blocks = to - from;
  small<<<blocks, 64>>>(); // want: unknown "long(to - from) >= 1"
}
void firstCallDecides(int n) {
  static const dim3 grid(4, n);
  if (n > 65535) return;
  small<<<grid, 64>>>(); // want: unknown ""requires": []"
}
void scaledBlock(int n, float scale) {
  small<<<1, int(ceil(n / scale))>>>(); // want: unknown "scale)) <= 256"
}
int unseen();
void alwaysNegative() {
  small<<<1, -std::clamp(unseen(), 8, 64)>>>(); // want: not-fits
}
void negativeGrid() {
  small<<<-std::clamp(unseen(), 8, 64), 32>>>(); // want: not-fits
}
void signIsTested(int n) {
  if (n < 0) puts("negative");
  small<<<n, n < 0 ? 32 : 64>>>(); // want: fits
}
void everyBlockIsTooLarge(int n) {
  small<<<1, dim3(16, 16, n + 1)>>>(); // want: may-fail "for n = 1, and for all other inputs"
}
void everyGridIsEmpty(int n) {
  small<<<256 / (n + 256), 64>>>(); // want: may-fail grid-size
}
void oneInputLaunches(int n) {
  small<<<1, dim3(16, 16, n)>>>(); // want: unknown "n <= 1"
}
void wrapsBack() {
  size_t less = std::clamp(unseen(), 2, 512);
  small<<<1, dim3(32 + -less)>>>(); // want: no-error
}

void negativeOnOnePath(int m) {
  int threads = 32;
  if (m > 16) threads = 256; else if (m < 8) threads = 64;
  plain<<<dim3(1, m - 16), threads>>>(); // want: unknown "m >= 17"
}
void smallFactor(int n, int m) {
  plain<<<dim3(1, ceil(double(n) * m * (1.0 / 1024))), 32>>>(); // want: unknown "* 0.0009765625"
}
void allowsAllSharedMemory(int bytes) {
  // cudaLaunchAttributeSharedMemoryMode and its AllowNonPortable, from CUDA 13.2.
  cudaLaunchAttribute mode{cudaLaunchAttributeID(18)};
  mode.val.cooperative = 2;
  cudaLaunchConfig_t config{1, 32, size_t(bytes), nullptr, &mode, 1};
  cudaLaunchKernelEx(&config, plain); // want: unknown "bytes <= 232448"
}
