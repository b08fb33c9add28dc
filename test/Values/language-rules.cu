// What C++ and its library promise about a value.
// RUN: %{verdicts} %s -- -I%{inputs} -std=c++20
#include "launches.cuh"
#include <algorithm>
#include <bitset>
#include <map>
#include <span>
#include <typeinfo>
#include <variant>

enum Tile { Small, Medium, Large };
enum class Mode : int { Small, Medium, Large };
void outsideEnum(Tile t) { if (t > 3) small<<<1, 512>>>(); } // want: unreachable
void insideEnum(Tile t) { if (t == Large) small<<<1, 512>>>(); } // want: fails
void fixedType(Mode m) { if (int(m) > 3) small<<<1, 512>>>(); } // want: fails

// GCC and Clang spell a function's signature differently.
template <class T> constexpr int nameLength() { return sizeof(__PRETTY_FUNCTION__); }
void bySignature() { if (nameLength<int>() < 35) small<<<1, 512>>>(); } // want: may-fail
void byName() { if (sizeof(__func__) == 7) small<<<1, 512>>>(); } // want: fails

void clamped(int n) { small<<<1, std::clamp(n, 32, 256)>>>(); } // want: fits
void clampedTooHigh(int n) { small<<<1, std::clamp(n, 32, 512)>>>(); } // want: may-fail
void raised() { small<<<1, std::clamp(64, 512, 1024)>>>(); } // want: fails block=512

void viewed() {
  float row[512];
  std::span<float> all(row, 512);
  small<<<1, all.first(256).size()>>>(); // want: fits block=256
  small<<<1, all.size()>>>(); // want: fails block=512
}

void byCount(const std::bitset<4> &mask) { if (mask.count() > 4) small<<<1, 512>>>(); } // want: no-error
void byWidth(const std::bitset<4> &mask) { if (mask.size() > 4) small<<<1, 512>>>(); } // want: no-error
void byIndex(const std::variant<int, float> &v) { if (v.index() == 2) small<<<1, 512>>>(); } // want: no-error
void bySize(const std::map<int, int> &m) { if (m.size() > 4) small<<<1, 512>>>(); } // want: fails

struct Backend { virtual ~Backend() = default; };
struct Gpu : Backend {};
void castThrows(Backend &b) {
  try { (void)dynamic_cast<Gpu &>(b); } catch (...) { return; }
  small<<<1, 512>>>(); // want: may-fail "dynamic_cast"
}
void castGivesNull(Backend *b) { (void)dynamic_cast<Gpu *>(b); small<<<1, 512>>>(); } // want: fails

void alwaysNegative(int n) { plain<<<1, -1 - (n & 7)>>>(); } // want: fails
void wrapsAround(unsigned n) { plain<<<1, 32 + -n>>>(); } // want: no-error

template <class Real> void byTypeId() {
  if (typeid(Real) == typeid(const float))
    small<<<1, 512>>>(); // want: fails
  if (typeid(Real) != typeid(float))
    small<<<1, 512>>>(); // want: unreachable
}
template void byTypeId<float>();
struct Shape { virtual ~Shape(); };
struct Square : Shape {};
void byDynamicType() {
  Square square;
  Shape &shape = square;
  if (typeid(shape) == typeid(Shape)) small<<<1, 512>>>(); // want: no-error
}

// A cast can make a value that no enumerator names.
enum Access { Read = 1, Write = 2 };
static int threadsFor(Access access) {
  switch (access) {
  case Read: return 64;
  case Write: return 128;
  default: return 512;
  }
}
void combinedFlags() { small<<<1, threadsFor(Access(Read | Write))>>>(); } // want: may-fail
void onlyByCast(Access access) {
  switch (access) { case Read: case Write: return; }
  small<<<1, 512>>>(); // want: no-error
}
enum class Precision { Half, Single };
void onlyEnumerators(Precision precision) {
  int threads = 0;
  switch (precision) {
  case Precision::Half: threads = 256; break;
  case Precision::Single: threads = 128; break;
  }
  small<<<1, threads>>>(); // want: fits
}

struct Traits {
  enum { Wide = 0, Threads = 128 };
  static int fallback() { return 64; }
};
void throughObject(Traits *traits) {
  bool isWide = traits->Wide;
  int (*fallback)() = traits->fallback;
  small<<<1, isWide ? 512 : traits->Threads + fallback()>>>(); // want: fits block=192
}

using Four = int __attribute__((vector_size(16)));
void wideStore(const Four &four) {
  alignas(16) int sizes[5] = {0, 0, 0, 0, 512};
  *reinterpret_cast<Four *>(sizes) = four;
  small<<<1, sizes[3]>>>(); // want: no-error
  small<<<1, sizes[4]>>>(); // want: fails
}

static int doubled = 64;
static int twice() { return doubled *= 2; }
static void initializeOnce() { static int unused = twice(); }
void staticRunsOnce() {
  doubled = 128;
  initializeOnce();
  initializeOnce();
  small<<<1, doubled>>>(); // want: no-error
}

void negativeZero() { if (pow(-0.0, -1.0) > 0) small<<<1, 512>>>(); } // want: no-error

static int queries;
static int countedLimit() { return ++queries, 512; }
void staticKeepsValue() { static const int most = countedLimit(); small<<<1, most>>>(); } // want: fails

void printsText() {
  char flag[2] = {1};
  printf("%s", flag);
  if (flag[0] == 1) small<<<1, 512>>>(); // want: fails
}
void storesCount() {
  signed char count = 1;
  printf("two%hhn", &count);
  if (count == 1) small<<<1, 512>>>(); // want: no-error
}

// A local variable of the same name is no call in code that is turned off.
void rescale() { small<<<1, 512>>>(); } // want: fails
int hidesFunction(int n) { int rescale = 2 * n; return rescale; }
int hidesItByParameter(int rescale) { return rescale; }
