// RUN: not occupancy-guard compile -- nvcc -arch=sm_90 -I%{inputs} -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{error:|warning:}}'
#include "launches.cuh"

void onTheLine() {
  small<<<1, 512>>>(); // occupancy-guard: ignore
  // CHECK: :[[#@LINE+1]]:3: error:
  small<<<1, 513>>>();
}
void above() {
  // occupancy-guard: ignore(registers, launch-bounds)
  // because of a reason that takes another line.
  small<<<1,
          512>>>();
  // CHECK: :[[#@LINE+2]]:3: error:
  /* occupancy-guard: ignore(registers) */
  small<<<1, 514>>>();
}

// occupancy-guard: ignore
template <int Threads> void aboveTheFunction() { [] { small<<<1, Threads>>>(); }(); }
template void aboveTheFunction<512>();

static void helper(int threads) { small<<<1, threads>>>(); }
void atTheCall() {
  helper(512); // occupancy-guard: ignore
}

void byArchitecture() {
  small<<<1, 512>>>(); // occupancy-guard: only(sm_100+)
  small<<<1, 512>>>(); // occupancy-guard: only(sm_80, sm_86)
  // CHECK: :[[#@LINE+1]]:3: error:
  small<<<1, 515>>>(); // occupancy-guard: only(sm_90+)
}

void misspelt() {
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}}warning: {{.*}}there is no check 'register'
  small<<<1, 32>>>(); // occupancy-guard: ignore(register)
}

void spelledLoosely() {
  small<<<1, 512>>>(); // occupancy-guard: ignore (never runs on old GPUs)
  small<<<1, 512>>>(); // occupancy-guard: only (sm_100+)
  // CHECK-DAG: :[[#@LINE+1]]:3: error:
  small<<<1, 516>>>(); // occupancy-guard: ignore (registers)
  // CHECK-DAG: :[[#@LINE+1]]:{{.*}}warning: {{.*}}expected 'ignore', 'ignore(<checks>)'
  small<<<1, 32>>>(); // occupancy-guard: ignore registers
}
