// A block has no more shared memory than the last opt-in allows, or 48 KiB without one.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <mutex>

constexpr int KiB = 1024;
void unseen();
void configure(const void *);
template <int Id> __global__ void withStatic(int i) { __shared__ volatile char s[4096]; s[i] = 1; }

void missing() { own<0><<<1, 32, 64 * KiB>>>(); } // want: fails shared-opt-in
void missingAfterUnseenCode() { unseen(); own<1><<<1, 32, 64 * KiB>>>(); } // want: fails
void visibleToOtherFiles() { plain<<<1, 32, 64 * KiB>>>(); } // want: may-fail
void addressEscapes() { configure((void *)own<2>); own<2><<<1, 32, 64 * KiB>>>(); } // want: no-error
void escapesAndSaysSo() { configure((void *)own<40>); own<40><<<1, 32, 64 * KiB>>>(); } // want: may-fail "may opt in"
void made() { CHECK(OPT_IN(own<3>, 64 * KiB)); unseen(); own<3><<<1, 32, 64 * KiB>>>(); } // want: fits
static void allow(void (*kernel)(), int bytes) { OPT_IN(kernel, bytes); }
void throughPointer() { allow(own<4>, 64 * KiB); own<4><<<1, 32, 64 * KiB>>>(); } // want: fits
void runTimeSize(size_t bytes) { CHECK(OPT_IN(own<5>, bytes)); own<5><<<1, 32, bytes>>>(); } // want: fits
void afterRunTimeOptIn() { own<5><<<1, 32, 4096>>>(); } // want: unknown "than the opt-in on line"
void unchecked(int bytes) { OPT_IN(own<15>, bytes); own<15><<<1, 32, bytes>>>(); } // want: unknown ""blocks_per_sm": 32"
void onlyWhenLarge(int bytes) {
  if (bytes > 48 * KiB) CHECK(OPT_IN(own<6>, bytes));
  own<6><<<1, 32, bytes>>>(); // want: fits
}
void forgetsStaticBytes(int bytes) {
  if (bytes > 48 * KiB) CHECK(OPT_IN(withStatic<0>, bytes));
  withStatic<0><<<1, 32, bytes>>>(0); // want: may-fail shared-opt-in
}
void saysWhatIsSafe(int bytes) { withStatic<1><<<1, 32, bytes>>>(0); } // want: limit ok(45056) bad(45057)
void conditional(bool b) { if (b) OPT_IN(own<7>, 64 * KiB); own<7><<<1, 32, 64 * KiB>>>(); } // want: may-fail
void onceFlag() {
  static bool done = false;
  if (!done) OPT_IN(own<8>, 64 * KiB), done = true;
  own<8><<<1, 32, 64 * KiB>>>(); // want: quiet
}
void callOnce() {
  static std::once_flag flag;
  std::call_once(flag, [] { OPT_IN(own<9>, 64 * KiB); });
  own<9><<<1, 32, 64 * KiB>>>(); // want: quiet
}
void staticInitializer() {
  static const cudaError_t status = OPT_IN(own<10>, 64 * KiB);
  own<10><<<1, 32, 64 * KiB>>>(); // want: fits
}
void setUp() { OPT_IN(own<11>, 64 * KiB); }
void elsewhere() { own<11><<<1, 32, 64 * KiB>>>(); } // want: unknown "if the opt-in on line"
void elsewhereButTooSmall() { own<11><<<1, 32, 96 * KiB>>>(); } // want: fails
void refusedWithFallback() {
  if (OPT_IN(own<12>, 240 * KiB) == cudaSuccess)
    own<12><<<1, 32, 240 * KiB>>>(); // want: unreachable
  else
    own<13><<<1, 32>>>(); // want: fits
}
void refusedAndAborts() {
  CHECK(OPT_IN(own<14>, 240 * KiB));
  own<14><<<1, 32, 240 * KiB>>>(); // want: may-fail shared-memory
}
__attribute__((constructor)) static void beforeMain() { OPT_IN(own<16>, 64 * KiB); }
void optedInBeforeMain() { own<16><<<1, 32, 64 * KiB>>>(); } // want: quiet
void lowersIt() { OPT_IN(own<17>, 8); }
void onceThenLowered() {
  static bool done = false;
  if (!done) OPT_IN(own<17>, 1024), done = true;
  own<17><<<1, 32, 1024>>>(); // want: unknown
}
void lowersAnother() { OPT_IN(own<18>, 1024); }
void inputAfterLowered(int bytes) { own<18><<<1, 32, bytes>>>(); } // want: unknown "the opt-in on line"
void negativeIsRefused() {
  if (OPT_IN(own<40>, -1)) cudaGetLastError();
  own<40><<<1, 32, KiB>>>(); // want: no-error
}
