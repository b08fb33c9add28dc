// A check of a kernel's output is an error check, and is taken to pass.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cmath>

static void validate(const float *device, const float *expected, int n) {
  float *got = (float *)malloc(n * sizeof *got);
  CHECK(cudaMemcpy(got, device, n * sizeof *got, cudaMemcpyDeviceToHost));
  int faults = 0;
  for (int i = 0; i < n; ++i)
    if (fabs(got[i] - expected[i]) > 1e-4 && ++faults == 10) exit(1);
  if (faults) exit(1);
  free(got);
}
void afterValidation(float *out, const float *expected) {
  small<<<1, 256>>>();
  validate(out, expected, 1000);
  small<<<1, 512>>>(); // want: fails
}
void sweeps(float *out, const float *expected) {
  for (int threads : {64, 128, 256, 512}) {
    small<<<1, threads>>>(); // want: fails block=512
    validate(out, expected, 1000);
  }
}

void seesTheSize(float *out, const float *expected) {
  validate(out, expected, 512);
  small<<<1, 512>>>(); // want: may-fail
}

static float distanceFromOne(const float *device) {
  float got;
  CHECK(cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost));
  if (fabs(got - 1) > 100) exit(1);
  return got;
}
void returnsSomething(float *out) {
  distanceFromOne(out);
  small<<<1, 512>>>(); // want: may-fail
}

static void stopIfConverged(const float *device) {
  float got;
  CHECK(cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost));
  if (fabs(got - 1) < 1e-6) exit(0);
}
void endsWithSuccess(float *out) {
  stopIfConverged(out);
  small<<<1, 512>>>(); // want: may-fail
}

static void compare(const float *device, bool &differs) {
  float got;
  CHECK(cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost));
  if (fabs(got - 1) > 1e-6) differs = true;
}
void tellsItsCaller(float *out) {
  bool differs = false;
  compare(out, differs);
  if (differs) small<<<1, 512>>>(); // want: may-fail
}

static void validateShort(const float *device, int n) {
  if (n > 100) exit(1);
  float got;
  CHECK(cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost));
  if (fabs(got - 1) > 1e-6) exit(1);
}
void alsoTestsInput(float *out, int n) {
  validateShort(out, n);
  if (n > 100) small<<<1, 512>>>(); // want: unreachable
}

static void requireOne(const float *device) {
  float got;
  CHECK(cudaMemcpy(&got, device, sizeof got, cudaMemcpyDeviceToHost));
  if (fabs(got - 1) > 1e-6) throw got;
}
void choosesByResult(float *out) {
  try {
    requireOne(out);
    small<<<1, 512>>>(); // want: may-fail
  } catch (float) {
  }
}
