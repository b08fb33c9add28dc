// Sizes that a loop changes still get limits from the inputs that bound them.
// RUN: %{verdicts} %s
#include <algorithm>
__global__ void k() {}
int unseen();

// By the loop's test.
void upTo(int n) { for (int d = 1; d <= n; ++d) k<<<1, d>>>(); } // want: limit ok(1024) bad(1025)
void below(int n) { for (int d = 1; d < n; ++d) k<<<1, d>>>(); } // want: limit ok(1025) bad(1026)
void triangle(int n) { for (int i = 1; i <= n; ++i) for (int j = 1; j <= i; ++j) k<<<dim3(2, j), 32>>>(); } // want: limit ok(65535) bad(65536)
void afterTest(int n) {
  for (int d = 1; d <= n;) {
    d += std::clamp(unseen(), 1, 2000);
    k<<<1, d>>>(); // want: not-fits ""has_all_limits": false"
  }
}
void narrowed(int n) { for (int d = 1; (unsigned char)d < n; ++d) k<<<1, d>>>(); } // want: not-fits ""has_all_limits": false"

// By the first value.
void halves(int n) { for (int s = n; s > 1; s = (s + 1) / 2) k<<<1, s>>>(); } // want: limit ok(1024) bad(1025)
void countsDown(int n) {
  for (int s = n; s > 0; s -= 32) k<<<1, s>>>(); // want: unknown ""has_all_limits": true"
}
void mipmaps(int w, int h) {
  for (; w > 1 || h > 1; w = std::max(1, w / 2), h = std::max(1, h / 2))
    k<<<dim3(w, (h + 15) / 16), 256>>>(); // want: unknown ""has_all_limits": true"
}
void risesLater(int n, int steps) {
  for (int step = 0; step < steps; ++step) {
    k<<<dim3(2, n), 32>>>(); // want: not-fits ""has_all_limits": false"
    n = step < 50 ? (n + 1) / 2 : n + 1;
  }
}
void wrapsBelowZero(unsigned n) {
  for (; n != 0; n -= 32) k<<<1, n>>>(); // want: not-fits ""has_all_limits": false"
}

// A loop that only doubles is a shift.
void roundsDown(int n) { int t = 1; while (t * 2 <= n) t *= 2; k<<<1, t>>>(); } // want: limit ok(2047) bad(2048)
void coversHalf(int n) { int t = 32; while (2 * t < n) t <<= 1; k<<<1, t>>>(); } // want: limit ok(2048) bad(2049)
void passes(int n) { int t = 1; while (t <= n) t *= 2; k<<<1, t>>>(); } // want: limit ok(1023) bad(1024)
void squares(int n) { int t = 1; while (t * t < n) t *= 2; k<<<1, t>>>(); } // want: unknown

void saysItOnce(int rows, int chunk) {
  for (int y = 0; y < rows; y += chunk)
    k<<<dim3(2, std::min(chunk, rows - y)), 32>>>(); // want: unknown ""requires": [{"text": "chunk <= 65535""
}
void namesPossibleBytes(int rows, int columns) {
  k<<<1, 32, rows * columns * 4 + rows * 8>>>(); // want: flagged "asks for 49156 bytes"
}

// By a square.
void squareFits() { for (int side = 1; side * side <= 1 << 24; ++side) k<<<dim3(2, side), 32>>>(); } // want: fits
void byArea(int n) { for (int side = 1; side * side <= n; ++side) k<<<1, side>>>(); } // want: limit ok(1048576) bad(1050625)

extern int height;
void readsGlobalInEachTrip() {
  for (int frame = 0; frame < 20; ++frame) {
    k<<<dim3(2, height), 32>>>(); // want: unknown ""has_all_limits": true"
    unseen();
  }
}
