// A launch that only chosen inputs are seen to reach is still an error.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <cstring>

bool unseen();

static unsigned oddPart(unsigned n) {
  for (int steps = 0; steps < 40 && n % 2 == 0; ++steps) n /= 2;
  return n;
}
static int collatzSteps(long n) {
  int steps = 0;
  for (; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}
static int countUpTo(int n) {
  int count = 0;
  while (count < n) ++count;
  return count;
}
void powerOfTwo(unsigned n) { if (n >= 4 && oddPart(n) == 1) small<<<1, 512>>>(); } // want: fails
void afterLoop(int n) { if (n == 100 && countUpTo(n) == 100) small<<<1, 512>>>(); } // want: fails
void neverAfterLoop(int n) { if (n > 100 && countUpTo(n) < 100) small<<<1, 512>>>(); } // want: no-error
void neverEven(unsigned n) { if (n && oddPart(n) % 2 == 0) small<<<1, 512>>>(); } // want: no-error
void stillUnseen(int n) { if (n == 27 && collatzSteps(n) == 111 && unseen()) small<<<1, 512>>>(); } // want: no-error
void handled(int n) {
  if (n != 27 || collatzSteps(n) != 111) return;
  small<<<1, 512>>>(); // want: quiet
  if (cudaGetLastError() != cudaSuccess) small<<<2, 256>>>(); // want: fits
}
// The sample fails, but other inputs do not.
void notEveryRun(int n) { small<<<1, countUpTo(n) == 1 ? 512 : 256>>>(); } // want: no-error

static bool has(int argc, char **argv, const char *name) {
  bool found = false;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, std::strlen(name))) found = true;
  return found;
}
static int number(int argc, char **argv, const char *name) {
  int value = 0;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, std::strlen(name))) value = std::atoi(argv[i] + std::strlen(name));
  return value;
}
static int smallNumber(int argc, char **argv, const char *name) {
  int value = 0;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, std::strlen(name))) value = std::atoi(argv[i] + std::strlen(name));
  if (value > 4) return 0;
  return value;
}
void chosenByOptions(int argc, char **argv) {
  int kernel = has(argc, argv, "-k=") ? number(argc, argv, "-k=") : 7;
  if (kernel == 3 && has(argc, argv, "-wide")) small<<<1, 512>>>(); // want: fails
}
void valueOfAbsentOption(int argc, char **argv) {
  if (!has(argc, argv, "-k=") && number(argc, argv, "-k=") == 3) small<<<1, 512>>>(); // want: no-error
}
void tooFewArguments(int argc, char **argv) {
  if (argc == 2 && has(argc, argv, "-a") && has(argc, argv, "-b")) small<<<1, 512>>>(); // want: no-error
}
void readerRejects(int argc, char **argv) {
  if (smallNumber(argc, argv, "-k=") == 5) small<<<1, 512>>>(); // want: no-error
}
void optionIsSpelled(int argc, char **argv) {
  if (argc == 2 && has(argc, argv, "-a") && argv[1][0] == 'x') small<<<1, 512>>>(); // want: no-error
}

void everySoOften() {
  for (int step = 1; step <= 50000; ++step)
    if (step % 1000 == 0) small<<<1, 512>>>(); // want: fails
}
void neverSoFar() {
  for (int step = 1; step <= 900; ++step)
    if (step % 1000 == 0) small<<<1, 512>>>(); // want: no-error
}

// A guess is followed past a few other failures, but not past hundreds.
void afterFewFailures() {
  for (int step = 1; step <= 50000; ++step) {
    if (step % 100 == 0) upTo<64><<<1, 128>>>();
    if (step % 1000 == 0) small<<<1, 512>>>(); // want: fails
  }
}
void afterManyFailures() {
  for (int step = 1; step <= 50000; ++step) {
    upTo<64><<<1, 128>>>(); // want: fails
    if (step % 1000 == 0) small<<<1, 512>>>(); // want: may-fail
  }
}
