// An opt-in whose kernel is not known may be for any kernel whose address was lost.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <unordered_set>

static void allowOnce(const void *kernel) {
  static std::unordered_set<const void *> done;
  if (done.insert(kernel).second) OPT_IN(kernel, 64 * 1024);
}
void covered() { allowOnce((void *)own<0>); own<0><<<1, 32, 64 * 1024>>>(); } // want: unknown "the opt-in on line 8"
void tooSmall() { allowOnce((void *)own<1>); own<1><<<1, 32, 80 * 1024>>>(); } // want: may-fail
void neverPassed() { own<2><<<1, 32, 64 * 1024>>>(); } // want: fails
