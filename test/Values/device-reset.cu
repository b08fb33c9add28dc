// An opt-in may or may not outlast cudaDeviceReset().
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

int main(int argc, char **) {
  cudaDeviceReset();
  if (argc > 1) own<2><<<1, 32, 65536>>>(); // want: fails shared-opt-in
  OPT_IN(own<0>, 65536);
  OPT_IN(own<1>, 65536);
  own<0><<<1, 32, 65536>>>(); // want: fits
  cudaDeviceReset();
  OPT_IN(own<1>, 65536);
  own<1><<<1, 32, 65536>>>(); // want: fits
  own<0><<<1, 32, 65536>>>(); // want: unknown
}
