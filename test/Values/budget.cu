// Work that outgrows its budget proves nothing, and hides no launch.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

template <int Depth> int tree(int n) { return n % 3 ? tree<Depth - 1>(n / 2) + tree<Depth - 1>(n + 1) : 1; }
template <> int tree<0>(int n) { return n; }
void costlyHelper(int n) { small<<<1, tree<30>(n)>>>(); } // want: unknown
void afterCostlyHelper(int n) { std::printf("%d", tree<30>(n)); small<<<1, 512>>>(); } // want: fails

template <int Depth> void fan(int t) { fan<Depth - 1>(t); fan<Depth - 1>(t); }
template <> inline void fan<0>(int t) { if (t == 512) small<<<1, t>>>(); } // want: may-fail
void costlyLauncher() { fan<30>(64); fan<30>(512); }
