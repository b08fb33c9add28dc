// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

void literal() { small<<<1, 512>>>(); } // want: fails launch-bounds
void arithmetic() { int t = 8; t = (t << 5) + 64 / 2 - 32; small<<<1, t>>>(); } // want: fits block=256
void narrowWraps() { unsigned char t = 255; t += 65; small<<<1, t>>>(); } // want: fits block=64
void unsignedWraps() { unsigned t = 0; t -= 4294967264u; small<<<1, t>>>(); } // want: fits block=32
void negative() { int t = -32; plain<<<1, t>>>(); } // want: fails block-size
void byType(unsigned char t) { small<<<1, t>>>(); } // want: fits block=255
void wideType(unsigned short t) { small<<<1, t>>>(); } // want: limit ok(256) bad(257)
void remainder(int n) { small<<<1, n % 256 + 1>>>(); } // want: fits block=256
void masked(unsigned n) { small<<<1, (n & 127) + 1>>>(); } // want: fits block=128
void maskedToZero(unsigned n) { small<<<1, n & 127>>>(); } // want: limit ok(127) bad(128)
void roundedUp(int n) { small<<<1, (std::min(n, 250) + 31) / 32 * 32>>>(); } // want: fits block=256
void roundedByMask(int n) { small<<<1, (std::min(n, 250) + 31) & ~31>>>(); } // want: fits block=256
void cudaMin(int n) { small<<<1, min(n, 256)>>>(); } // want: fits
void listMin(int n, int m) { small<<<1, std::min({n, m, 256})>>>(); } // want: fits
void clamped(int n) { small<<<1, std::clamp(n, 32, 256)>>>(); } // want: fits
void clampedTooHigh(int n) { small<<<1, std::clamp(n, 32, 512)>>>(); } // want: may-fail
void atLeast(int n) { small<<<1, std::max(n, 512)>>>(); } // want: fails
void ternary(int n) { small<<<1, n < 256 ? n : 256>>>(); } // want: fits
void asserted(int n) { assert(n <= 256); small<<<1, n>>>(); } // want: fits
void assertedTooHigh(int n) { assert(n <= 512); small<<<1, n>>>(); } // want: may-fail
void earlyReturn(size_t n) { if (n > 256) return; small<<<1, n>>>(); } // want: fits
void thrown(long n) { if (n * 2 > 512) throw n; small<<<1, n>>>(); } // want: fits
void testedLater(int n) { int t = n * 32; if (n > 8) return; small<<<1, t>>>(); } // want: fits
void logical(int n, int m) { bool ok = n <= 256 && m > 0; if (ok) small<<<1, n>>>(); } // want: fits
void testIsNoBound(int n, int *mode) {
  int large = n > 2000;
  if (n > 2000) large = 7;
  small<<<1, n>>>(); // want: unknown
  *mode = large;
}
void offsetMayBeNegative(int n) { small<<<1, 512 + n>>>(); } // want: may-fail
void floating(float f) { small<<<1, int(f * 1024)>>>(); } // want: unknown
void foldedFloat() { small<<<1, int(1024 * 0.5)>>>(); } // want: fails
void xWithY(int nx, int ny) {
  int x = std::min(nx, 32), y = std::min(ny, 256 / x);
  small<<<1, dim3(x, y)>>>(); // want: fits
}
void independentAxes(int w, int h) { small<<<1, dim3(std::min(w, 32), std::min(h, 32))>>>(); } // want: may-fail
void emptyByDefault(int n) {
  int t = 0;
  if (n == 1) t = 128;
  small<<<1, t>>>(); // want: quiet
}
void neverPositive(unsigned n) { (n ? upTo<64> : upTo<128>)<<<n, 32>>>(); } // want: quiet
void constantZero() { int n = 100; small<<<n / 128, 128>>>(); } // want: fails grid-size

constexpr int pick() { return __builtin_is_constant_evaluated() ? 128 : 512; }
void constantInitializer() { static int threads = pick(); small<<<1, threads>>>(); } // want: fits

// Rounding up to a power of two leaves no tail, however large the count is.
void tailOfRounded(int n) { if ((n + 31) / 32 * 32 % 16) small<<<1, 512>>>(); } // want: unreachable
void tailOfShifted(unsigned n) { if (int(n << 2) + 8 & 3) small<<<1, 512>>>(); } // want: unreachable
void tailOfLess(int n) { if ((n + 7) / 8 * 8 % 16) small<<<1, 512>>>(); } // want: fails
void tailOfOdd(unsigned n) { if (n * 3 % 3) small<<<1, 512>>>(); } // want: not-fits

// Unsigned arithmetic that wraps on purpose.
void addsNegative(size_t n) { const int halo = -1; plain<<<(n + halo + 255) / 256, 256>>>(); } // want: limit ok(2) bad(1)
void addsEitherNegative(unsigned n, bool wide) { if (n > 2 && n <= 256) small<<<1, n + (wide ? -2 : -1)>>>(); } // want: fits
void addsMergedNegative(size_t n, int mode) {
  size_t halo = mode ? -2 : -1;
  for (int i = 0; i < mode; ++i) halo = i % 2 ? halo : -1;
  plain<<<(n + halo + 255) / 256, 256>>>(); // want: quiet
}
void addsSomeNegative(unsigned n, int d) { if (d < 0 && d > -3) small<<<1, n + d>>>(); } // want: no-error
void addsNegativeProduct(unsigned n) { int step = -4; small<<<1, 250 + n * step>>>(); } // want: limit ok(62) bad(63) bad(1000)
void pads(size_t n) { if (n % 256) small<<<1, -n % 256>>>(); } // want: quiet
void padsTooFar(unsigned n) { if (n <= 250) small<<<1, n + -n % 128 + 1>>>(); } // want: not-fits
void onlyNegative(unsigned n) { int step = -64; small<<<1, 8 + n * step>>>(); } // want: not-fits
void negativeAfterMin(unsigned n) { int halo = -2; small<<<1, std::min(n, 64u) + halo>>>(); } // want: limit ok(3) bad(1) bad(2)
void negativeOnOneArm(size_t n) { if (n <= 256) small<<<1, n - (n > 100 ? 1 : 3)>>>(); } // want: limit ok(4) bad(2) bad(3)
void underflowsInTest(int n, size_t t) { if (n <= 128 && t < n - 2) small<<<1, t>>>(); } // want: not-fits

void leastOfList() { small<<<1, std::minmax({256, 512, 384}).first>>>(); } // want: fits block=256
void mostOfList() { small<<<1, std::minmax({256, 512, 384}).second>>>(); } // want: fails

// Only an n for which the product wraps passes these tests.
void passedByOverflow(int n) { dim3 b(n, 16, 32); if (b.x * b.y * b.z <= 256) small<<<1, b>>>(); } // want: may-fail
void twoPassedByOverflow(int n, int m) { dim3 b(n * 16, m * 32); if (b.x * b.y <= 256) small<<<1, b>>>(); } // want: may-fail
void passedWithoutOverflow(int n) { dim3 b(n, 16, 32); if (b.x * b.y * b.z >= 4096) small<<<1, b>>>(); } // want: fails
