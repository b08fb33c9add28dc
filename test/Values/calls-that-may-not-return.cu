// Nothing says that a function returns. A call that only some inputs lead to may be how the program
// rejects them.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <csignal>
#include <error.h>
#include <set>

void fatal(const char *why);
void note(const char *what);
static void die(const char *why) { fflush(stdout); fatal(why); }

void unseen(int tile) { if (tile > 32) fatal("tile"); if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void system(int tile) { if (tile < 1 || tile > 32) error(1, 0, "tile"); if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void bySignal(int tile) { if (tile > 32) raise(SIGKILL); if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void wrapped(int tile) { if (tile > 32) die("tile"); if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void eitherInput(int w, int h) { if (w > 32 || h > 32) fatal("tile"); if (w == 64) small<<<1, 512>>>(); } // want: no-error
void elseArm(int tile, int *out) { if (tile <= 32) *out = 1; else fatal("tile"); if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void longArm(int tile, int rank) {
  if (tile > 32) {
    if (rank == 0) puts("tile");
    fatal("tile");
  }
  if (tile == 64) small<<<1, 512>>>(); // want: no-error
}
void byDefault(int mode) {
  switch (mode) { case 0: case 1: break; default: fatal("mode"); }
  if (mode == 2) small<<<1, 512>>>(); // want: no-error
}
void alreadyKnown(int tile) {
  if (tile != 64) return;
  if (tile > 32) fatal("tile");
  small<<<1, dim3(64, 8)>>>(); // want: no-error
}
int mostThreads();
void giveUp(), require(bool);
void lostLimit() { if (mostThreads() < 512) giveUp(); small<<<1, 512>>>(); } // want: no-error
void lostLimitInLoop(int n) { while (n--) if (mostThreads() < 512) giveUp(); small<<<1, 512>>>(); } // want: no-error
void logsFirst() { int n = 512; if (n > 256) { if (mostThreads() > 100) puts("wide"); giveUp(); } small<<<1, n>>>(); } // want: no-error
struct Message { ~Message(); void operator<<(const char *) {} };
static bool isValid(int tile) { if (tile > 32) return false; return true; }
void byTemporary(int tile) { tile <= 32 ? void() : Message() << "tile"; if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void byFlag(int tile) { bool bad = false; if (tile > 32) bad = true; if (bad) giveUp(); if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void byHelper(int tile) { if (!isValid(tile)) giveUp(); if (tile == 64) small<<<1, 512>>>(); } // want: no-error
void passesCheck(int tile) { tile <= 32 ? void() : Message() << "tile"; if (tile == 16) small<<<1, 512>>>(); } // want: fails
void givenOutcome() { int n = 512; require(n > 0 && n <= 256); small<<<1, n>>>(); } // want: no-error
void armsHaveMet() { int n = 512; if (n > 64) puts("wide"); note("start"); small<<<1, n>>>(); } // want: fails

extern "C" int MPI_Abort(int communicator, int status);
static void notPorted(const char *what) { error(1, 0, "%s is not ported", what); }
void byItsName(int mode) { if (mode == 2) { notPorted("two"); small<<<1, 512>>>(); } } // want: no-error
void byMpi() { MPI_Abort(0, 1); small<<<1, 512>>>(); } // want: no-error

void exitOnError(), zeroGradients();
void otherNames() { exitOnError(); zeroGradients(); small<<<1, 512>>>(); } // want: fails
void tested() { int n = 512; if (n > 8) std::set<int> seen; small<<<1, n>>>(); } // want: fails
void otherInputs(int n) { if (n <= 0) fatal("n"); if (n > 100) small<<<1, 512>>>(); } // want: fails
void sameArm(int mode) { if (mode == 2) { note("two"); small<<<1, 512>>>(); } } // want: fails
void innerArm(int mode, bool loud) { if (mode == 2) { if (loud) note("two"); small<<<1, 512>>>(); } } // want: fails
void bothArms(int rank) { if (rank == 0) note("first"); else note("other"); small<<<1, 512>>>(); } // want: fails
void printed(int mode) { if (mode == 2) printf("two"); if (mode == 2) small<<<1, 512>>>(); } // want: fails

// What is too deep to follow may end the program as planned, but an error check passes.
static void stepToExit(int t) { if (t == 1000) exit(0); stepToExit(t + 1); }
void endsEarlier() { stepToExit(0); small<<<1, 512>>>(); } // want: may-fail
static void stepChecked(int t) { if (cudaDeviceSynchronize()) exit(1); if (t < 20) stepChecked(t + 1); }
void goesOn() { stepChecked(0); small<<<1, 512>>>(); } // want: fails

#ifdef __x86_64__
#define BREAK asm volatile("int $3")
#else
#define BREAK asm volatile("brk #0")
#endif
static void breaksUnless(bool holds) { if (!holds) BREAK; }
void trapsFirst() {
  int threads = 512;
  breaksUnless(threads <= 256);
  small<<<1, threads>>>(); // want: no-error
}
void writesToNullFirst() {
  int threads = 512;
  if (threads > 256) *(volatile int *)0 = 0;
  small<<<1, threads>>>(); // want: no-error
}
void trapsForOtherInputs(int n) {
  breaksUnless(n > 0);
  asm volatile("" ::: "memory");
  small<<<n, 512>>>(); // want: fails
}
