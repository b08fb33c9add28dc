// What the generated programs are written in. Under nvcc the macros are plain
// CUDA. On the host they go to the stand-in in host.cpp.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#ifdef __CUDACC__
#include <cassert>
#define KERNEL(Name) static __global__ void Name() {}
#define BOUNDED_KERNEL(Name, Threads) static __global__ void __launch_bounds__(Threads) Name() {}
#define LAUNCH(Kernel, Grid, Block, Bytes) Kernel<<<Grid, Block, Bytes>>>()
#define LAUNCH_BY_API(Kernel, Grid, Block, Bytes) cudaLaunchKernel((void *)Kernel, Grid, Block, nullptr, Bytes)
#define OPT_IN(Kernel, Bytes) cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, Bytes)
#define CALL(...) __VA_ARGS__
#define CAST(Type, ...) static_cast<Type>(__VA_ARGS__)
#else
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
struct cudaDeviceProp {
  int major, minor, warpSize, maxThreadsPerBlock;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin;
};
enum { cudaSuccess };
int cudaGetDeviceProperties(cudaDeviceProp *, int device);
template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }

/// Holds a call's line on the stack until the end of the full expression.
struct Frame {
  explicit Frame(int line);
  ~Frame();
};
void enterKernel(const char *name, unsigned maxThreads);
void recordLaunch(int line, void (*kernel)(), dim3 grid, dim3 block, size_t bytes);
int optIn(void (*kernel)(), int bytes);
/// The sanitizer sees only implicit conversions.
template <class T> T convert(T value) { return value; }

#define assert(Condition) ((Condition) ? void() : abort())
#define KERNEL(Name) BOUNDED_KERNEL(Name, 1024)
#define BOUNDED_KERNEL(Name, Threads) static void Name() { enterKernel(#Name, Threads); }
#define LAUNCH(...) recordLaunch(__LINE__, __VA_ARGS__)
#define LAUNCH_BY_API LAUNCH
#define OPT_IN optIn
#define CALL(...) (Frame(__LINE__), __VA_ARGS__)
#define CAST(Type, ...) convert<Type>(__VA_ARGS__)
#endif

struct Config {
  int threads;
  uint16_t rows;
  dim3 block;
  size_t bytes;
  int tile[2];
};

/// Writes a variable when its scope ends.
template <class T> struct Restore {
  T &variable;
  T value;
  ~Restore() { variable = value; }
};

// For idioms.py.
struct Packed { unsigned low : 5, high : 9; int sign : 4; };
union Halves { int whole; uint16_t half[2]; };
struct First { int first = 64; };
struct Second {
  int second = 512;
  void set(int value) { second = value; }
};
struct Both : First, Second { int third = 2048; };
struct Doubling {
  int value;
  explicit Doubling(int value) : value(value) {}
  Doubling(const Doubling &other) : value(other.value * 2) {}
  Doubling operator+(int more) const { return Doubling(value + more); }
  operator int() const { return value; }
};
struct Bumping {
  int *at;
  explicit Bumping(int &variable) : at(&variable) {}
  ~Bumping() { *at += 32; }
};
inline int take(Bumping copy) { return *copy.at; }
struct Owner { Restore<int> member; };
struct Caching {
  mutable int cached = 32;
  Caching() {}
  void fill(int value) const { cached = value; }
};
inline int nextSize() {
  static int size = 0;
  return size += 128;
}
struct SelfPointing { int value = 128, *at = &value; };
inline int &larger(int &a, int &b) { return a > b ? a : b; }
template <int Rows> dim3 tile(int threads, int least = 2) { return dim3(std::max(threads / Rows, least), Rows); }
inline void setThenThrow(int &variable, int value, bool throws) {
  variable = value;
  if (throws)
    throw 1;
  variable /= 2;
}
inline void halve(int &variable) { variable /= 2; }
inline void redouble(int &variable) { variable *= 2; }
inline void countDown(int &variable, int steps) {
  if (steps > 0)
    countDown(variable += 64, steps - 1);
}

// Code that the analysis never sees.
extern int unseenGlobal, *unseenPointer;
int unseenValue();
void unseenWrite(int *), unseenWrite(unsigned *), unseenWrite(dim3 &), unseenWrite(Config &);
void unseenWriteNext(int *), unseenWriteThrough(int **);
int *unseenChoice(int *, int *);
/// Keeps the address, for every later unseenCall() to write through.
void unseenKeep(int *), unseenKeep(unsigned *);
void unseenCall();
void unseenMayThrow();
/// Calls the function up to twice.
void unseenRun(const std::function<void()> &);
