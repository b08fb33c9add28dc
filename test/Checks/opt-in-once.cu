// If a launch fails even with its opt-in, the error is about that, and not about a run without one.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

int main(int argc, char **) {
  bool isDone = argc > 1;
  for (int bytes : {56 * 1024, 112 * 1024}) {
    if (!isDone) OPT_IN(own<0>, bytes);
    isDone = true;
    own<0><<<1, 32, bytes>>>(); // want: fails "after the kernel's opt-in"
  }
}
