// A variable that an option loop sets is an input like any other.
// RUN: %{verdicts} %s
// RUN: occupancy-guard explain %t.dir option-limits.cu:14 | FileCheck %s
// CHECK-NOT: radius, radius
// CHECK: radius is an input
// CHECK-NOT: radius is an input
#include <cstring>
__global__ void k() {}
int main(int argc, char **argv) {
  int radius = 3, bins = 16;
  for (int i = 1; i + 1 < argc; i += 2)
    if (!strcmp(argv[i], "-r")) radius = atoi(argv[i + 1]);
    else if (!strcmp(argv[i], "-b")) bins = atoi(argv[i + 1]);
  k<<<1, 32, (16 + 2 * radius) * (16 + 2 * radius) * 4>>>(); // want: flagged "from radius = 48"
  if (bins > 4096) return 1;
  k<<<1, 32, bins * 4>>>(); // want: quiet
}
