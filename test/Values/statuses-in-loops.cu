// What a long loop makes of error codes has the value that it has when every call succeeds.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

static bool clears(float *p) { return cudaMemset(p, 0, 4) == cudaSuccess; }

void flag(float *p) {
  bool ok = clears(p);
  for (int i = 0; i < 1000; ++i) ok &= clears(p);
  if (!ok) small<<<1, 512>>>(); // want: may-fail
}
void flagAsCheck(float *p) {
  bool ok = clears(p);
  for (int i = 0; i < 1000; ++i) ok &= clears(p);
  if (ok) small<<<1, 512>>>(); // want: fails
}
void shortCircuit(float *p) {
  bool ok = clears(p);
  for (int i = 0; i < 1000; ++i) ok = ok && clears(p);
  if (!ok) small<<<1, 512>>>(); // want: may-fail
}
void successes(float *p) {
  int count = 0;
  for (int i = 0; i < 1000; ++i) count += clears(p);
  if (count == 0) small<<<1, 512>>>(); // want: may-fail
}
void failures(float *p) {
  int count = 0;
  for (int i = 0; i < 1000; ++i) count += !clears(p);
  if (count == 0) small<<<1, 512>>>(); // want: fails
}

// A code that the loop sets for another reason than an error is no status.
void setsCodeItself() {
  int code = 0;
  for (int step = 0; step < 1000 && code == 0; ++step) {
    code = cudaDeviceSynchronize();
    if (step == 500) code = 1;
  }
  if (code == 0) small<<<1, 512>>>(); // want: no-error
}
