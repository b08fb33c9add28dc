// A file can hold anything, but what is read after a seek may have been read before.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"

static int number(FILE *file) { int n = 0; fread(&n, sizeof n, 1, file); return n; }
int main(int, char **argv) {
  FILE *file = fopen(argv[1], "rb");
  int version = number(file);
  if (version == 2) small<<<1, 512>>>(); // want: fails
  if (version > 2) return 1;
  fseek(file, 0, SEEK_SET);
  if (number(file) == 3) small<<<1, 512>>>(); // want: no-error
}
