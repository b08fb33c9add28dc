// A launch that no call spells out is an error only if it runs.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

template <int Threads> struct WarmUp {
  static bool run() {
    small<<<1, Threads>>>(); // want: fits
    return true;
  }
  static inline bool done = run();
};
// Naming the class does not instantiate its member.
WarmUp<512> unused;
bool isWarm() { return WarmUp<256>::done; }

template <int Threads> struct Eager {
  static bool run() {
    small<<<1, Threads>>>(); // want: fails
    return true;
  }
  static inline bool done = run();
};
bool isEager() { return Eager<512>::done; }

struct Cleared {
  static void *operator new(size_t bytes) {
    if (bytes <= 256) small<<<1, bytes>>>(); // want: fits
    return malloc(bytes);
  }
};
struct Little : Cleared { char data[256]; };
struct Large : Cleared { char data[512]; };
void makesBoth(Little **little, Large **large) { *little = new Little, *large = new Large; }

struct Unchecked {
  char data[512];
  static void *operator new(size_t bytes) {
    small<<<1, bytes>>>(); // want: fails
    return malloc(bytes);
  }
};
Unchecked *makesUnchecked() { return new Unchecked; }
