// Work that outgrows its budget proves nothing, and hides no launch.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

template <int Depth> int tree(int n) { return n % 3 ? tree<Depth - 1>(n / 2) + tree<Depth - 1>(n + 1) : 1; }
template <> int tree<0>(int n) { return n; }
void costlyHelper(int n) { small<<<1, tree<30>(n)>>>(); } // want: unknown
void afterCostlyHelper(int n) { std::printf("%d", tree<30>(n)); small<<<1, 512>>>(); } // want: fails

// Calls that agree are run once.
template <int Depth> void fan(int t) { fan<Depth - 1>(t); fan<Depth - 1>(t); }
template <> inline void fan<0>(int t) { if (t == 512) small<<<1, t>>>(); } // want: fails
void repeatedLauncher() { fan<30>(64); fan<30>(512); }

// These all differ, and only the last of them launches.
template <int Depth> void count(int i) { count<Depth - 1>(2 * i); count<Depth - 1>(2 * i + 1); }
template <> inline void count<0>(int i) { if (i == (1 << 30) - 1) small<<<1, 512>>>(); } // want: flagged
void costlyLauncher() { count<30>(0); }

// The terms of a large entry point are freed, and constants are read anew.
const int Blocks[] = {64, 128, 512};
void beforeManyTerms(int n) { small<<<1, Blocks[1]>>>(); } // want: fits
template <int Depth> void draw() { draw<Depth - 1>(); draw<Depth - 1>(); }
template <> inline void draw<0>() { if (std::rand() + std::rand() == 7) plain<<<1, 32>>>(); } // want: fits
void manyTerms() { draw<12>(); }
void afterManyTerms(int n) { small<<<1, Blocks[2]>>>(); } // want: fails

// Even a helper that is run in a hurry copies a few sizes exactly.
struct Tensor {
  int sizes[4];
  Tensor(const int (&given)[4]) {
    for (int i = 0; i < 4; ++i) sizes[i] = given[i];
    for (int i = 0; i < 100; ++i)
      for (int j = 0; j < 100; ++j) std::printf("%d", i * j);
  }
};
void shortLoop(int rows) { small<<<dim3(1, Tensor({1, 2, 3, rows}).sizes[3]), 32>>>(); } // want: limit ok(65535) bad(65536)

// A loop with a costly body is summarised after one trip, but keeps its kernels apart.
template <int Depth> void busy(int i) { busy<Depth - 1>(2 * i); busy<Depth - 1>(2 * i + 1); }
template <> inline void busy<0>(int i) { if (i == 0) plain<<<1, 32>>>(); }
void costlyTrips(int rows, bool isSmall) {
  void (*kernel)() = isSmall ? small : plain;
  for (int row = 1; row <= rows; ++row) {
    busy<9>(0);
    kernel<<<1, row>>>(); // want: unknown ""has_all_limits": true"
  }
}
