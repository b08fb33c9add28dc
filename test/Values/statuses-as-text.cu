// A program may turn a status into text, and test that.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cstring>
#include <sstream>
#include <string>

void formatted() {
  char text[16];
  small<<<1, 512>>>(); // want: may-fail
  snprintf(text, sizeof text, "%d", int(cudaGetLastError()));
  if (text[0] != '0') small<<<2, 256>>>();
}
void converted() {
  small<<<1, 512>>>(); // want: may-fail
  if (std::to_string(cudaGetLastError()) != "0") small<<<2, 256>>>();
}
void streamed() {
  std::stringstream log;
  small<<<1, 512>>>(); // want: may-fail
  log << cudaGetLastError();
  int code = 0;
  log >> code;
  if (code) small<<<2, 256>>>();
}
void copied() {
  char text[64];
  small<<<1, 512>>>(); // want: may-fail
  strcpy(text, cudaGetErrorString(cudaGetLastError()));
  if (text[0] != 'n') small<<<2, 256>>>();
}
void indexed() {
  small<<<1, 512>>>(); // want: may-fail
  if (cudaGetErrorString(cudaGetLastError())[0] != 'n') small<<<2, 256>>>();
}
void hostFallback(float *out, int n) {
  small<<<1, 512>>>(); // want: may-fail
  if (std::to_string(cudaGetLastError()) != "0")
    for (int i = 0; i < n; ++i) out[i] = 1;
}

void onlyPrinted(int mode) {
  small<<<1, 512>>>(); // want: fails
  printf("%s\n", cudaGetErrorString(cudaGetLastError()));
  if (mode) small<<<2, 256>>>();
}
void printedThenConverges(int *flag) {
  small<<<1, 512>>>(); // want: fails
  printf("%s\n", cudaGetErrorString(cudaGetLastError()));
  int isDone;
  cudaMemcpy(&isDone, flag, sizeof isDone, cudaMemcpyDeviceToHost);
  if (!isDone) plain<<<2, 256>>>();
}
