// Sizes from the command line, from globals and from loops get limits.
// RUN: %{verdicts} %s -- -I%{inputs}
// With -O, glibc's headers define some of its functions.
// RUN: %{verdicts} %s -- -I%{inputs} -O2
#include "launches.cuh"
#include <cstring>

void optionLoop(int argc, char **argv) {
  int threads = 128, wide = 512, halved = 128;
  for (int i = 1; i < argc; ++i) {
    if (!std::strcmp(argv[i], "-t")) threads = std::atoi(argv[++i]);
    else if (!std::strcmp(argv[i], "-w")) wide = std::atoi(argv[++i]);
    else if (!std::strcmp(argv[i], "-h")) halved /= 2;
  }
  small<<<1, threads>>>(); // want: unknown "threads <= 256"
  small<<<1, wide>>>(); // want: may-fail
  small<<<1, halved>>>(); // want: not-fits
}

static int option(int argc, char **argv, const char *name) {
  int value = -1;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, std::strlen(name))) value = std::atoi(argv[i] + std::strlen(name));
  return value;
}
static int afterSign(int argc, char **argv, const char *name) {
  int value = -1;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, std::strlen(name))) value = std::atoi(std::strchr(argv[i], '=') + 1);
  return value;
}
static int blocksFor(int argc, char **argv, const char *name) {
  int value = 0;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, 3)) value = std::atoi(argv[i] + 3);
  return value / 256;
}
void lookUp(int argc, char **argv) {
  if (argc < 2) return;
  small<<<1, option(argc, argv, "-t=")>>>(); // want: unknown "-t=\") <= 256"
  small<<<1, afterSign(argc, argv, "-w=")>>>(); // want: unknown "-w=\") <= 256"
  small<<<blocksFor(argc, argv, "-n="), 256>>>(); // want: not-fits
}
// With no options, the search is followed exactly.
void byDefault(int argc, char **argv) {
  if (option(argc, argv, "-t=") < 0) small<<<1, 512>>>(); // want: fails
}

void doubles(int n) { int t = 1; while (t < n) t *= 2; small<<<1, t>>>(); } // want: limit ok(256) bad(257)
void shifts(int n) { unsigned t = 24; for (; t < n; t <<= 1) {} small<<<1, t>>>(); } // want: limit ok(192) bad(193)
void doublesToConstant() { int t = 3; while (t < 193) t = 2 * t; small<<<1, t>>>(); } // want: fails block=384
void doublesExactly() { int t = 1; while (t < 256) t *= 2; small<<<1, t>>>(); } // want: fits block=256
void countsDoublings(int n) { int t = 1, c = 1; while (t < n) t *= 2, ++c; small<<<1, 256 * c>>>(); } // want: not-fits

// A reduction's count stays positive if it rounds up.
void roundsUp(int n, int least) { for (; n > least; n = (n + 255) / 256) small<<<(n + 255) / 256, 256>>>(); } // want: fits
void roundsDown(int n, int least) { for (; n > least; n = n / 256) small<<<(n + 255) / 256, 256>>>(); } // want: not-fits

// Unlike an input, a global may well be 0.
extern int imageRows;
void redraw() { small<<<dim3(1, imageRows), 32>>>(); } // want: unknown "imageRows >= 1"

void lvalueChoice(int n) { int most = 256; small<<<1, n < most ? n : most>>>(); } // want: fits
struct Shape { long rows; };
void alreadyRead(const Shape *shape) {
  if (shape->rows < 0) return;
  if (!shape) small<<<1, 512>>>(); // want: unreachable
}

// A limit would have to call both sizes `sizes[i]`.
struct Matrix { int sizes[2]; };
void oneNameForTwo(const Matrix &m) {
  int count = 1;
  for (int i = 0; i < 2; ++i) count *= m.sizes[i];
  small<<<1, count>>>(); // want: unknown "it launches with up to 256 threads"
}
void contradictory(int k) { if (k <= 2048) small<<<k % 3, 32, k * 512>>>(); } // want: limit ok(1) bad(97)
// Here the name is one variable's, whichever call has read it.
void readTwice(FILE *file, int format) {
  int rows;
  if (format) std::fscanf(file, "%d", &rows); else std::fscanf(file, "rows %d", &rows);
  small<<<dim3(1, rows), 32>>>(); // want: unknown "rows <= 65535"
}

void halvesBound() { int m = 4096, q = 1; while (q < (m /= 2)) q *= 2; small<<<1, q>>>(); } // want: fits block=64

static bool textOption(int argc, char **argv, const char *name, char **text) {
  bool found = false;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, std::strlen(name))) *text = argv[i] + std::strlen(name), found = true;
  return found;
}
void withText(int argc, char **argv) {
  char *file = nullptr;
  textOption(argc, argv, "-file=", &file);
  if (file) small<<<1, 512>>>(); // want: fails
}
void withoutText(int argc, char **argv) {
  char *file = nullptr;
  if (!textOption(argc, argv, "-file=", &file) && file) small<<<1, 512>>>(); // want: no-error
}
void textOfArgument(int argc, char **argv) {
  char *size = nullptr;
  if (argc != 2 || std::strcmp(argv[1], "-t=256") || !textOption(argc, argv, "-t=", &size)) return;
  if (atoi(size) == 512) small<<<1, 512>>>(); // want: no-error
}
static bool hasOption(int argc, char **argv, const char *name) {
  bool found = false;
  for (int i = 1; i < argc; ++i)
    if (!std::strncmp(argv[i], name, std::strlen(name))) found = true;
  return found;
}
void flagAndText(int argc, char **argv) {
  char *file = nullptr;
  if (hasOption(argc, argv, "-file=") && textOption(argc, argv, "-file=", &file)) small<<<1, 512>>>(); // want: fails
}
void flagWithoutText(int argc, char **argv) {
  char *file = nullptr;
  if (hasOption(argc, argv, "-file=") && !textOption(argc, argv, "-file=", &file)) small<<<1, 512>>>(); // want: no-error
}
