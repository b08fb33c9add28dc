// RUN: %{verdicts} %s -- -I%{inputs}
#include "launches.cuh"
#include <list>
#include <set>
#include <array>
#include <cstring>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

struct Shape { int x = 32, y = 32; };
struct Derived : std::string, Shape { Derived(int rows) { y = rows; } };
void unseen();
void change(int &);
void look(const Shape &);
void remember(int *);

void defaults() { Shape s; small<<<1, dim3(s.x, s.y)>>>(); } // want: fails
void aggregate() { Shape s{8}; small<<<1, dim3(s.x, s.y)>>>(); } // want: fits block=256
void base() { Derived d(4); small<<<1, dim3(d.x, d.y)>>>(); } // want: fits block=128
void copied() { Shape a, b; a.y = 2; b = a; a.y = 32; small<<<1, b.x * b.y>>>(); } // want: fits block=64
void copiedBytes() { Shape a{2, 2}, b; std::memcpy(&b, &a, sizeof a); small<<<1, b.x * b.y>>>(); } // want: fits
void pointer() { int t = 512, *p = &t; *p = 64; small<<<1, t>>>(); } // want: fits
void eitherPointer(bool b) { int t = 512, u = 0; *(b ? &t : &u) = 64; small<<<1, t>>>(); } // want: may-fail
void unknownIndex(int i) { int t[64] = {512}; t[i] = 64; small<<<1, t[0]>>>(); } // want: no-error
void heap() { auto *s = new Shape; small<<<1, s->x * s->y>>>(); delete s; } // want: fails
void owned() { auto s = std::make_unique<Shape>(); small<<<1, s->x * s->y>>>(); } // want: fails
void bindings() { auto [g, t] = std::make_pair(1, 512); small<<<g, t>>>(); } // want: fails
void tuple() { auto c = std::make_tuple(1, 512); small<<<1, std::get<1>(c)>>>(); } // want: fails
void array() { std::array<int, 2> t{512, 64}; small<<<1, t[1]>>>(); } // want: fits
void optional() { std::optional<int> t; small<<<1, t.value_or(512)>>>(); } // want: fails
void bitField() { struct { unsigned t : 8; } s; s.t = 1; s.t = 320; small<<<1, s.t>>>(); } // want: no-error

void changed() { int t = 512; change(t); small<<<1, t>>>(); } // want: unknown
void onlyRead() { Shape s{8}; look(s); unseen(); small<<<1, s.x * s.y>>>(); } // want: fits block=256
void mayBeValidated() { Shape s; look(s); small<<<1, s.x * s.y>>>(); } // want: may-fail "might reject it"
void changedLater() { int t; remember(&t); t = 512; unseen(); small<<<1, t>>>(); } // want: unknown
void changedThroughAlias(int *p) { int t; remember(&t); t = 512; *p = 1; small<<<1, t>>>(); } // want: unknown
void streamed() { int t = 512; std::cin >> t; small<<<1, t>>>(); } // want: unknown
void printed() { int t = 512; std::cout << t << std::endl; small<<<1, t>>>(); } // want: fails
void aliasedParameters(int &a, int &b) { a = 512; b = 64; small<<<1, a>>>(); } // want: unknown
void member(Shape *s) { s->x = 512; small<<<1, s->x>>>(); } // want: fails
__global__ void choose(int *t) { *t = 64; }
void managed(int *t) { *t = 512; choose<<<1, 1>>>(t); cudaDeviceSynchronize();
  small<<<1, *t>>>(); } // want: unknown

struct Options { Options() { remember(&threads); threads = 512; } int threads; };
void registersItself() { Options o; unseen(); small<<<1, o.threads>>>(); } // want: unknown
struct Solver { std::vector<float> data; float *buffer; int threads = 512; };
void otherMembersEscape() {
  Solver s;
  s.data.resize(4);
  cudaMalloc(&s.buffer, 4);
  small<<<1, s.threads>>>(); // want: fails
}
struct Restore { int &t; ~Restore() { t = 64; } };
void destructor() { int t = 512; { Restore r{t}; } small<<<1, t>>>(); } // want: fits

void temporary() { int t = 512; Restore{t}; small<<<1, t>>>(); } // want: no-error
void deleted() { int t = 512; delete new Restore{t}; small<<<1, t>>>(); } // want: no-error
void thrownAddress() { int t = 512; try { throw &t; } catch (int *p) { *p = 64; } small<<<1, t>>>(); } // want: no-error
void unwinding() {
  int t = 512;
  try { Restore r{t}; unseen(); } catch (...) { small<<<1, t>>>(); } // want: fits
}

const dim3 kBlock(32, 32);
static int neverWritten = 512, written = 512;
int exported = 512;
static __managed__ int onDevice = 512;
static const int queried = device().maxThreadsPerBlock;
void tune() { written = 64; }
void constant() { small<<<1, kBlock>>>(); } // want: fails
void effectivelyConstant() { small<<<1, neverWritten>>>(); } // want: fails
void mutated() { small<<<1, written>>>(); } // want: unknown
void visibleElsewhere() { small<<<1, exported>>>(); } // want: unknown
void writtenByKernels() { small<<<1, onDevice>>>(); } // want: unknown
void dynamicallyInitialized() { small<<<1, queried>>>(); } // want: fails
static void firstCallDecides(int n) { static int t = n; small<<<1, t>>>(); } // want: unknown
void callsTwice() { firstCallDecides(64); firstCallDecides(512); }

void testsAllocation() { float *d; cudaMalloc(&d, 64); if (d) small<<<1, 512>>>(); } // want: fails
void ifOutOfMemory() { float *d; cudaMalloc(&d, 64); if (!d) small<<<1, 512>>>(); } // want: may-fail
void allocatesNothing() { float *d; cudaMalloc(&d, 0); if (d) small<<<1, 512>>>(); } // want: no-error
void testsContents() { float **d; cudaMallocManaged(&d, 64); if (*d) small<<<1, 512>>>(); } // want: no-error

// An empty container cannot change what others can reach. An element's destructor can.
extern int sharedThreads;
struct Shrinks { ~Shrinks(); };
void besideSet() { sharedThreads = 512; { std::set<int> seen; } small<<<1, sharedThreads>>>(); } // want: fails
void besideList() { std::list<Shrinks> all(1); sharedThreads = 512; all.~list(); small<<<1, sharedThreads>>>(); abort(); } // want: no-error

// container_of leads from a link or a C struct to the object around it.
struct Link { Link *next = nullptr; };
struct Base { int kind; };
class Timer { int ticks; public: void start(); };
struct Stage { int threads; Link link; Base base; Timer timer; };
void clampAll(Link *), clampOne(Base *);
void byLink() { Stage stage{512}; clampAll(&stage.link); small<<<1, stage.threads>>>(); } // want: unknown
void byBase() { Stage stage{512}; clampOne(&stage.base); small<<<1, stage.threads>>>(); } // want: unknown
void byOtherMember() { Stage stage{512}; stage.timer.start(); small<<<1, stage.threads>>>(); } // want: fails

void grown() {
  int *sizes = nullptr;
  for (int n = 1; n <= 3; ++n) {
    sizes = (int *)realloc(sizes, n * sizeof *sizes);
    sizes[n - 1] = 64 << n;
  }
  small<<<1, sizes[0]>>>(); // want: fits block=128
  small<<<1, sizes[2]>>>(); // want: fails
}
void grownAfterChange(int at) {
  int *sizes = (int *)calloc(2, sizeof *sizes);
  sizes[at] = 64;
  small<<<1, ((int *)realloc(sizes, 64))[0]>>>(); // want: unknown
}
