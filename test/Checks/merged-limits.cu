// A size that merged paths chose keeps what each path knew of it.
// RUN: %{verdicts} %s
#include <algorithm>
__global__ void k() {}
int spare();

static unsigned nextPowerOfTwo(unsigned x) {
  --x;
  x |= x >> 1, x |= x >> 2, x |= x >> 4, x |= x >> 8, x |= x >> 16;
  return x + 1;
}
static int threadsFor(int n, int most) { return n < most ? nextPowerOfTwo(n) : most; }
void roundsUp(int n, int most) { k<<<1, threadsFor(n, most)>>>(); } // want: limit ok(5000,1024) bad(5000,1025)
void reduces(int n, int most) {
  while (n > 1) {
    int threads = threadsFor(n, most);
    k<<<1, threads>>>(); // want: unknown ""requires": [{"text": "most <= 1024""
    n = (n + threads) / (threads + 1);
  }
}
void testsAnother(int n, int other, int most) {
  k<<<1, other < most ? nextPowerOfTwo(n) : most>>>(); // want: not-fits
}
void onOnePath(int n, int most) {
  if (n < most) k<<<1, nextPowerOfTwo(n)>>>(); // want: unknown ""has_all_limits": true"
}

// The tile is at least 8, or at least n, and so never 0.
static size_t tileFor(size_t n, size_t least) {
  size_t tile = std::min(size_t(spare()) / 64, n);
  if (tile < n && tile < 8) return std::max(least, size_t(1));
  return tile;
}
void tiles(size_t n, size_t least) {
  k<<<std::min(n, tileFor(n, least)), 32>>>(); // want: fits
}
void tileMayBeEmpty(size_t n, size_t least) {
  size_t tile = std::min(size_t(spare()) / 64, n);
  if (tile < n && tile > 8) tile = least;
  k<<<tile, 32>>>(); // want: not-fits
}

// Both copies of a merged value are one value.
void staysEqual(int a, int b, bool first) {
  int rows = first ? a + 1 : b + 2;
  unsigned copy = rows;
  if (spare()) copy = rows = spare();
  if (rows >= 1 && rows <= 1024) k<<<1, copy>>>(); // want: fits
}

// The divisor changes its sign, so the least x does not give the least size.
void divides(int x) {
  if (spare()) x += 1000;
  k<<<255 / (257 - x), 32>>>(); // want: not-fits ""has_all_limits": false"
}

// Only a conversion that overflows makes this 0.
void converts(unsigned n) { k<<<1, std::min<int>(1, n)>>>(); } // want: fits

struct Tensor { int rows, columns; };
void mayBeNull(const Tensor *t) { k<<<t ? t->rows : 0, 32>>>(); } // want: fits
void defaultIsLarge(const Tensor *t) { k<<<1, t ? t->rows : 2048>>>(); } // want: may-fail
void copiesElement(const Tensor *all, int index) {
  Tensor one = all[index];
  k<<<dim3(1, one.rows), 32>>>(); // want: unknown ""requires": [{"text": "one.rows <= 65535""
}
void copiesChangedElement(Tensor *all, int index, int other) {
  all[other].rows = spare();
  Tensor one = all[index];
  k<<<dim3(1, one.rows), 32>>>(); // want: unknown ""has_all_limits": false"
}
void choosesObject(int a, int b, bool wide) {
  dim3 grid = wide ? dim3(1, a) : dim3(1, b);
  k<<<grid, 32>>>(); // want: unknown ""has_all_limits": true"
}
void readsTwoByOneName(const Tensor *all, int i) {
  int first = all[i].rows;
  ++i;
  k<<<1, all[i].rows - first + 1>>>(); // want: unknown ""has_all_limits": false"
}

static int blocksFor(int n) { return n / 512 + (n % 512 > 0 ? 1 : 0); }
void roundsQuotientUp(int count, int channels) { k<<<blocksFor(count / channels), 32>>>(); } // want: limit ok(7,7) bad(6,7)

// That v is at most 4 on one way to the launch says nothing of the other.
void clampsOnOneWay(int n, bool logs) {
  unsigned v = spare();
  if (v < 3) v = 3;
  if (n > 256 && v > 4) v = 4;
  v = std::max<int>(fmin(double(v), 4.5), v - n);
  if (logs) spare();
  k<<<1, v>>>(); // want: not-fits
}
