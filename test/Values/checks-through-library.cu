// The standard library may run a check of the project's, which rejects the size.
// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <any>
#include <future>
#include <list>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <vector>

static int check(int tile) { if (tile > 16) throw std::invalid_argument("tile"); return tile; }
static int twice(int tile) { return 2 * tile; }
struct Stage { Stage(int tile) { check(tile); } };
struct Buffer { void *data; Buffer(int n) { if (cudaMalloc(&data, n)) abort(); } };
#define LAUNCH if (tile == 32) small<<<1, dim3(32, 32)>>>()

void applied(int tile) { std::apply(check, std::make_tuple(tile)); LAUNCH; } // want: may-fail
void transformed(int tile) { int a[] = {tile}; std::transform(a, a + 1, a, check); LAUNCH; } // want: may-fail
void constructed(int tile) { int a[] = {8, tile}; std::vector<Stage> stages(a, a + 2); LAUNCH; } // want: may-fail
void inThread(int tile) { std::thread([tile] { check(tile); }).join(); LAUNCH; } // want: may-fail
void deferred(int tile) { std::async(std::launch::deferred, [tile] { check(tile); }).get(); LAUNCH; } // want: may-fail

void noCheck(int tile) { int a[] = {tile}; std::transform(a, a + 1, a, twice); LAUNCH; } // want: fails
void otherValue(int tile) { int a[] = {8}; std::transform(a, a + 1, a, check); LAUNCH; } // want: fails
void onlyAllocates(int tile) { int a[] = {8, tile}; std::vector<Buffer> buffers(a, a + 2); LAUNCH; } // want: fails

void holdsNothing() {
  std::any tile;
  try {
    std::any_cast<int>(tile);
    small<<<1, 512>>>(); // want: may-fail
  } catch (const std::bad_any_cast &) {}
}
void readsPastEnd() {
  std::istringstream sizes("");
  sizes.exceptions(std::ios::failbit);
  try {
    int n;
    sizes >> n;
    small<<<1, 512>>>(); // want: may-fail
  } catch (const std::exception &) {}
}
